package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The first byte of a frame on a TLS channel. */
enum FrameType {
    HELLO(1, Flow.GREETING),
    WELCOME(2, Flow.GREETING),
    JOIN(3, Flow.GREETING),
    JOINED(4, Flow.GREETING),
    ABORT(5, Flow.SIGNAL),
    PING(6, Flow.SIGNAL),
    CREDIT(7, Flow.SIGNAL),
    PUT(8, Flow.CHARGED),
    GET(9, Flow.CHARGED),
    OFFER(10, Flow.CHARGED),
    BLOCK(11, Flow.CHARGED),
    DATA(12, Flow.CHARGED),
    REPORT(13, Flow.CHARGED),
    ANSWERS(14, Flow.REPLY),
    RESULTS(15, Flow.REPLY),
    DONE(16, Flow.REPLY),
    ROUND_TRIP(17, Flow.SIGNAL, Feature.FEEDBACK),
    HELD_UP(18, Flow.SIGNAL, Feature.FEEDBACK),
    CHANNELS(19, Flow.SIGNAL, Feature.FEEDBACK),
    REJOIN(20, Flow.GREETING),
    SWITCH(21, Flow.SIGNAL, Feature.RENEWAL),
    SWITCHED(22, Flow.SIGNAL, Feature.RENEWAL),
    GAP(23, Flow.CHARGED, Feature.MIRROR),
    NOTICES(24, Flow.CHARGED, Feature.MIRROR),
    WAITING(25, Flow.SIGNAL, Feature.WAITING),
    CHUNKS(26, Flow.CHARGED, Feature.DELTA),
    HELD(27, Flow.REPLY, Feature.DELTA),
    CHECKED(28, Flow.REPLY, Feature.DELTA),
    DECLARE(34, Flow.SIGNAL, Feature.DECLARATION);

    /** How frames of a type are kept from piling up. */
    public enum Flow {
        /** One in each direction opens a channel. */
        GREETING,
        /** Acted on as it arrives. */
        SIGNAL,
        /** Needs credit. */
        CHARGED,
        /** Bounded by what it replies to. */
        REPLY
    }

    private static final List<FrameType> ALL = List.of(values());

    private final int code;
    private final Flow flow;

    private final @Nullable Feature needed;

    FrameType(int code, Flow flow) {
        this(code, flow, null);
    }

    FrameType(int code, Flow flow, @Nullable Feature needed) {
        this.needed = needed;
        this.code = code;
        this.flow = flow;
    }

    public Flow flow() {
        return flow;
    }

    int code() {
        return code;
    }

    public static FrameType of(int code) throws SieveException {
        for (FrameType type : ALL) {
            if (type.code == code) return type;
        }
        throw Faults.violation("unknown frame type " + code);
    }

    /** Reads a frame's body, without its padding. */
    public Message read(byte[] body, Set<Feature> features) throws SieveException {
        if (needed != null && !features.contains(needed)) throw Faults.violation(this + " was not agreed on");
        WireReader in = new WireReader(body, features);
        Message message = switch (this) {
            case HELLO -> Greeting.Hello.read(in);
            case WELCOME -> Greeting.Welcome.read(in);
            case JOIN -> Greeting.Join.read(in, false);
            case REJOIN -> Greeting.Join.read(in, true);
            case JOINED -> Signal.Empty.JOINED;
            case ABORT -> Signal.Abort.read(in);
            case PING -> Signal.Ping.read(in);
            case ROUND_TRIP -> Signal.RoundTrip.read(in);
            case HELD_UP -> Signal.HeldUp.read(in);
            case CHANNELS -> Signal.Channels.read(in);
            case SWITCH -> Signal.Empty.SWITCH;
            case SWITCHED -> Signal.Empty.SWITCHED;
            case CREDIT -> Signal.Credit.read(in);
            case PUT -> Request.Put.read(in);
            case GET -> Request.Get.read(in);
            case OFFER -> Offer.read(in);
            case BLOCK -> Block.read(in);
            case DATA -> throw Faults.violation("content in place of a message");
            case REPORT -> Report.read(in);
            case ANSWERS -> Answers.read(in);
            case RESULTS -> Results.read(in);
            case DONE -> Signal.Empty.DONE;
            case WAITING -> Signal.Waiting.read(in);
            case DECLARE -> Declaration.read(in);
            case GAP -> Gap.read(in);
            case NOTICES -> Notices.read(in);
            case CHUNKS -> DeltaMessage.Chunks.read(in);
            case HELD -> DeltaMessage.Held.read(in);
            case CHECKED -> DeltaMessage.Checked.read(in);
        };
        // Later versions may add fields to a hello, which must still reach the choice of a version.
        if (this != HELLO) in.expectEnd();
        return message;
    }
}
