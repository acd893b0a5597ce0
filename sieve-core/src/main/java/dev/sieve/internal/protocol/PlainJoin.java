package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The exchange that binds a plain channel to a session.
 *
 * <pre>
 * client: "SIEVE" | u8 version | session id | u8 index | client nonce
 * server: server nonce
 * client: its proof over all of the above
 * server: its proof over the same, which also says that the channel has joined
 * </pre>
 */
public final class PlainJoin {
    public static final int NONCE_BYTES = 16;

    private static final byte[] MAGIC = {'S', 'I', 'E', 'V', 'E', Protocol.VERSION};
    private static final int INDEX_AT = MAGIC.length + Protocol.SESSION_ID_BYTES;

    public static final int OPENING_BYTES = INDEX_AT + 1 + NONCE_BYTES;

    /** How much a server writes before its first frame. */
    public static final int ANSWER_BYTES = NONCE_BYTES + SessionSecret.PROOF_BYTES;

    private final byte[] opening;

    private PlainJoin(byte[] opening) {
        this.opening = opening;
    }

    public static PlainJoin start(byte[] sessionId, int index) {
        ByteBuffer opening =
                ByteBuffer.allocate(OPENING_BYTES).put(MAGIC).put(sessionId).put((byte) index);
        return new PlainJoin(opening.put(SessionSecret.randomBytes(NONCE_BYTES)).array());
    }

    public static PlainJoin read(byte[] opening) throws SieveException {
        boolean magic = Arrays.equals(opening, 0, MAGIC.length, MAGIC, 0, MAGIC.length);
        if (!magic || Byte.toUnsignedInt(opening[INDEX_AT]) >= Protocol.MAX_CHANNELS) {
            throw new SieveException(SieveException.Kind.REFUSED, "it does not speak the Sieve protocol");
        }
        return new PlainJoin(opening);
    }

    /** Tells a plain channel from a TLS one, whose first byte is 22. */
    public static boolean startsWith(byte first) {
        return first == MAGIC[0];
    }

    public byte[] opening() {
        return opening.clone();
    }

    public byte[] sessionId() {
        return Arrays.copyOfRange(opening, MAGIC.length, INDEX_AT);
    }

    public int lane() {
        return Lane.of(false, opening[INDEX_AT]);
    }

    /** Returns what the proofs cover and the channel's keys are salted with. */
    public byte[] transcript(byte[] serverNonce) {
        return ByteBuffer.allocate(OPENING_BYTES + NONCE_BYTES)
                .put(opening)
                .put(serverNonce)
                .array();
    }
}
