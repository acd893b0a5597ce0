package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import dev.sieve.internal.text.Causes;
import java.util.List;

/** The small messages that keep a session going, or end it. */
public sealed interface Signal extends Message {
    /** The messages that have no body. */
    enum Empty implements Signal {
        JOINED(FrameType.JOINED),
        SWITCH(FrameType.SWITCH),
        SWITCHED(FrameType.SWITCHED),
        DONE(FrameType.DONE);

        private final FrameType type;

        Empty(FrameType type) {
            this.type = type;
        }

        @Override
        public void write(WireWriter out) {}

        @Override
        public FrameType type() {
            return type;
        }
    }

    /** Shows that we are alive, and says for how long we have waited in vain on a lane, or on all if it is {@link Lane#COUNT}. */
    record Ping(int silentSeconds, int lane) implements Signal {
        static Ping read(WireReader in) throws SieveException {
            if (!in.has(Feature.FEEDBACK)) return new Ping(0, Lane.COUNT);
            return new Ping(in.count("seconds", Integer.MAX_VALUE), in.count("lane", Lane.COUNT));
        }

        @Override
        public void write(WireWriter out) {
            if (out.has(Feature.FEEDBACK)) out.number(silentSeconds).number(lane);
        }

        @Override
        public FrameType type() {
            return FrameType.PING;
        }
    }

    /** Asks the peer to send a time stamp straight back, or is that echo. */
    record RoundTrip(boolean echo, long stamp) implements Signal {
        static RoundTrip read(WireReader in) throws SieveException {
            return new RoundTrip(in.flag("echo"), in.number("stamp", Long.MAX_VALUE));
        }

        @Override
        public void write(WireWriter out) {
            out.flag(echo).number(stamp);
        }

        @Override
        public FrameType type() {
            return FrameType.ROUND_TRIP;
        }
    }

    /** Says that our window is filling up behind a frame that is late on this lane. */
    record HeldUp(int lane) implements Signal {
        static HeldUp read(WireReader in) throws SieveException {
            return new HeldUp(in.count("lane", Lane.COUNT - 1));
        }

        @Override
        public void write(WireWriter out) {
            out.number(lane);
        }

        @Override
        public FrameType type() {
            return FrameType.HELD_UP;
        }
    }

    /** Says up to how many channels of each kind the client has opened by itself, or 0 for none. */
    record Channels(int secure, int plain) implements Signal {
        static Channels read(WireReader in) throws SieveException {
            return new Channels(
                    in.count("TLS channels", Protocol.MAX_CHANNELS), in.count("plain channels", Protocol.MAX_CHANNELS));
        }

        @Override
        public void write(WireWriter out) {
            out.number(secure).number(plain);
        }

        @Override
        public FrameType type() {
            return FrameType.CHANNELS;
        }
    }

    /** Lets the peer send more. */
    record Credit(int bytes) implements Signal {
        static Credit read(WireReader in) throws SieveException {
            return new Credit(in.count("credit", Integer.MAX_VALUE));
        }

        @Override
        public void write(WireWriter out) {
            out.number(bytes);
        }

        @Override
        public FrameType type() {
            return FrameType.CREDIT;
        }
    }

    /** Says why the server keeps the client waiting. */
    record Waiting(String reason) implements Signal {
        static Waiting read(WireReader in) throws SieveException {
            return new Waiting(in.text("reason"));
        }

        @Override
        public void write(WireWriter out) {
            out.text(reason);
        }

        @Override
        public FrameType type() {
            return FrameType.WAITING;
        }
    }

    /** Ends the session, and says why. */
    record Abort(SieveException.Kind kind, String reason) implements Signal {
        private static final List<SieveException.Kind> KINDS = List.of(
                SieveException.Kind.OTHER,
                SieveException.Kind.USAGE,
                SieveException.Kind.CONNECTION,
                SieveException.Kind.REFUSED,
                SieveException.Kind.INTEGRITY,
                SieveException.Kind.STORAGE);

        public static Abort of(SieveException failure) {
            return new Abort(failure.kind(), Causes.of(failure));
        }

        static Abort read(WireReader in) throws SieveException {
            return new Abort(in.choice("kind of failure", KINDS), in.text("reason"));
        }

        @Override
        public void write(WireWriter out) {
            out.choice(kind, KINDS).text(reason);
        }

        public SieveException toException(Role peer) {
            return new SieveException(kind, "the " + peer.label() + " says: " + reason);
        }

        @Override
        public FrameType type() {
            return FrameType.ABORT;
        }
    }
}
