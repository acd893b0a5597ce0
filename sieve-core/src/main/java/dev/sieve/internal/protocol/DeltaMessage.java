package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import java.nio.ByteBuffer;
import java.util.BitSet;

/** The questions and answers about one file that is sent as changes to the receiver's old copy. */
@SuppressWarnings("ArrayRecordComponent") // They are passed on, never compared.
public sealed interface DeltaMessage extends Message {
    /** A full query just fits the padding of 16 KiB. */
    int MAX_CHUNKS = 2040;

    /** Returns the number of the file's entry. */
    long id();

    /** The sender names the file's next chunks. */
    record Chunks(long id, long[] fingerprints) implements DeltaMessage {
        static Chunks read(WireReader in) throws SieveException {
            long id = in.number("id", Long.MAX_VALUE);
            long[] fingerprints = new long[in.count("chunks", MAX_CHUNKS)];
            ByteBuffer.wrap(in.fixed("fingerprints", Long.BYTES * fingerprints.length))
                    .asLongBuffer()
                    .get(fingerprints);
            return new Chunks(id, fingerprints);
        }

        @Override
        public void write(WireWriter out) {
            ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * fingerprints.length);
            bytes.asLongBuffer().put(fingerprints);
            out.number(id).number(fingerprints.length).fixed(bytes.array());
        }

        @Override
        public FrameType type() {
            return FrameType.CHUNKS;
        }
    }

    /** The receiver says which chunks of the oldest unanswered query it has. */
    record Held(long id, BitSet chunks) implements DeltaMessage {
        static Held read(WireReader in) throws SieveException {
            return new Held(in.number("id", Long.MAX_VALUE), BitSet.valueOf(in.bytes("held", MAX_CHUNKS / Byte.SIZE)));
        }

        @Override
        public void write(WireWriter out) {
            out.number(id).bytes(chunks.toByteArray());
        }

        @Override
        public FrameType type() {
            return FrameType.HELD;
        }
    }

    /** The receiver says whether what it has put together has the digest of a {@link Block.Check}. */
    record Checked(long id, boolean matches) implements DeltaMessage {
        static Checked read(WireReader in) throws SieveException {
            return new Checked(in.number("id", Long.MAX_VALUE), in.flag("matches"));
        }

        @Override
        public void write(WireWriter out) {
            out.number(id).flag(matches);
        }

        @Override
        public FrameType type() {
            return FrameType.CHECKED;
        }
    }
}
