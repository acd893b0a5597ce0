package dev.sieve.monitor.internal;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Handshake;
import dev.sieve.internal.protocol.PlainJoin;
import dev.sieve.internal.protocol.Protocol;
import java.nio.ByteBuffer;
import java.util.HexFormat;

/** Reads the first bytes that a client writes, which say whether a connection is a plain channel, and of which session. */
final class Opening {
    private final ByteBuffer bytes = ByteBuffer.allocate(PlainJoin.OPENING_BYTES);
    private String session = "";
    private int channel;
    private boolean foreign;

    /** Says whether these bytes are an opening and nothing else. */
    static boolean is(byte[] bytes, int from, int to) {
        if (to - from != PlainJoin.OPENING_BYTES) return false;
        Opening opening = new Opening();
        opening.feed(bytes, from, to);
        return opening.isPlain();
    }

    /** Takes the next bytes, of which it looks only at those that it lacks. */
    void feed(byte[] more, int from, int to) {
        if (foreign || isPlain() || from == to) return;
        bytes.put(more, from, Math.min(to - from, bytes.remaining()));
        foreign = !Handshake.isPlain(bytes.get(0));
        if (foreign || bytes.hasRemaining()) return;
        try {
            PlainJoin join = PlainJoin.read(bytes.array());
            session = HexFormat.of().formatHex(join.sessionId());
            channel = join.lane() - Protocol.MAX_CHANNELS;
        } catch (SieveException anotherProtocol) {
            foreign = true;
        }
    }

    /** Says whether it is known to be TLS, or anything else that is not a plain channel. */
    boolean isForeign() {
        return foreign;
    }

    boolean isPlain() {
        return !session.isEmpty();
    }

    /** Returns the session's id in hex, so that it can name a folder. */
    String session() {
        return session;
    }

    int channel() {
        return channel;
    }
}
