package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import java.util.List;

/**
 * The layout of a block. It says which channels carry a frame and how their pieces make up files, so the receiver
 * needs to know nothing of the split.
 *
 * @param commit whether, after this block, all entries that have ended are to be made durable and acknowledged
 */
@SuppressWarnings("ArrayRecordComponent") // Layouts are passed on, never compared.
public record Block(List<Frame> frames, List<Step> steps, boolean commit) implements Message {
    private static final int LANE_BITS = 7;
    private static final int BEGIN = 0;
    private static final int CONTENT = 1;
    private static final int END = 2;
    private static final int CANCEL = 3;
    private static final int START_DELTA = 4;
    private static final int COPY = 5;
    private static final int CHECK = 6;

    /** A frame that is shorter than its pieces is compressed. One that is empty proves that none is missing. */
    public record Frame(int lane, int bytes) {}

    /** Something that happens to one entry. */
    public sealed interface Step {
        long id();
    }

    /** Content starts, or starts again, after the first {@code keptBytes} of what the receiver holds. */
    public record Begin(long id, long keptBytes) implements Step {}

    /** A hole, then pieces in document order, each made by {@link #piece}. */
    public record Content(long id, long holeBytes, int[] pieces) implements Step {
        public int bytes() {
            int bytes = 0;
            for (int piece : pieces) bytes += lengthOf(piece);
            return bytes;
        }
    }

    /** The entry is complete. */
    public record End(long id, long size, Attributes attributes) implements Step {}

    /** The sender gives the entry up. */
    public record Cancel(long id) implements Step {}

    /** From here on, the content may be copied from the receiver's old copy, and the receiver digests it. */
    public record StartDelta(long id) implements Step {}

    /** A hole, then the next bytes of the chunks that the receiver has said it holds. */
    public record Copy(long id, long holeBytes, int bytes) implements Step {}

    /** The digest of the content since {@link StartDelta}. The entry may end only if the receiver has the same. */
    public record Check(long id, byte[] digest) implements Step {}

    public static int piece(int lane, int length) {
        return (length << LANE_BITS) | lane;
    }

    public static int laneOf(int piece) {
        return piece & (Lane.COUNT - 1);
    }

    public static int lengthOf(int piece) {
        return piece >>> LANE_BITS;
    }

    /** Returns, for each lane, the length of its pieces. */
    public static int[] bytesByLane(List<Step> steps) {
        int[] bytes = new int[Lane.COUNT];
        for (Step step : steps) {
            if (step instanceof Content content) {
                for (int piece : content.pieces()) bytes[laneOf(piece)] += lengthOf(piece);
            }
        }
        return bytes;
    }

    static Block read(WireReader in) throws SieveException {
        boolean views = in.has(Feature.VIEW);
        List<Frame> frames = in.list("frames", Lane.COUNT, each -> readFrame(each, views));
        List<Step> steps = in.list("steps", Protocol.MAX_BLOCK_STEPS, new StepReader());
        Block block = new Block(frames, steps, in.flag("commit"));
        block.checkFrames(in.has(Feature.DELTA), views);
        return block;
    }

    private static Frame readFrame(WireReader in, boolean views) throws SieveException {
        int lane = in.count("lane", Lane.COUNT - 1);
        return new Frame(lane, in.count("frame", Framing.maxContentBytes(lane, views)));
    }

    @Override
    public void write(WireWriter out) {
        out.number(frames.size());
        for (Frame frame : frames) out.number(frame.lane()).number(frame.bytes());
        out.number(steps.size());
        for (Step step : steps) {
            out.number(step.id());
            if (step instanceof Begin begin) {
                out.number(BEGIN).number(begin.keptBytes());
            } else if (step instanceof Content content) {
                out.number(CONTENT).number(content.holeBytes()).number(content.pieces().length);
                for (int piece : content.pieces()) out.number(piece);
            } else if (step instanceof End end) {
                end.attributes().write(out.number(END).number(end.size()));
            } else if (step instanceof StartDelta) {
                out.number(START_DELTA);
            } else if (step instanceof Copy copy) {
                out.number(COPY).number(copy.holeBytes()).number(copy.bytes());
            } else if (step instanceof Check check) {
                out.number(CHECK).fixed(check.digest());
            } else {
                out.number(CANCEL);
            }
        }
        out.flag(commit);
    }

    private void checkFrames(boolean secureMayShrink, boolean views) throws SieveException {
        int[] unframed = bytesByLane(steps);
        int previousLane = -1;
        for (Frame frame : frames) {
            int pieces = unframed[frame.lane()];
            boolean compressed =
                    (secureMayShrink || !Lane.isSecure(frame.lane())) && frame.bytes() > 0 && frame.bytes() < pieces;
            if (frame.lane() <= previousLane) throw Faults.violation("frames are out of order");
            // A view has lengths of its own, which are held to the pieces when it is read.
            boolean view = views && !Lane.isSecure(frame.lane());
            if (frame.bytes() != pieces && !compressed && !view)
                throw Faults.violation("a frame does not match its pieces");
            unframed[frame.lane()] = 0;
            previousLane = frame.lane();
        }
        for (int bytes : unframed) {
            if (bytes != 0) throw Faults.violation("a piece has no frame");
        }
    }

    @Override
    public FrameType type() {
        return FrameType.BLOCK;
    }

    /** Holds all the steps of a block to its limits together. */
    private static final class StepReader implements WireReader.Field<Step> {
        private int piecesLeft = Protocol.MAX_BLOCK_PIECES;
        private int bytesLeft = Protocol.MAX_BLOCK_BYTES;
        private int copyBytesLeft = Protocol.MAX_BLOCK_COPY_BYTES;

        @Override
        public Step read(WireReader in) throws SieveException {
            long id = in.number("id", Long.MAX_VALUE);
            return switch (in.count("kind of step", in.has(Feature.DELTA) ? CHECK : CANCEL)) {
                case BEGIN -> new Begin(id, in.number("kept bytes", Protocol.MAX_FILE_BYTES));
                case CONTENT -> new Content(id, in.number("hole", Protocol.MAX_FILE_BYTES), pieces(in));
                case END -> new End(id, in.number("size", Protocol.MAX_FILE_BYTES), Attributes.read(in));
                case START_DELTA -> new StartDelta(id);
                case COPY -> new Copy(id, in.number("hole", Protocol.MAX_FILE_BYTES), copyBytes(in));
                case CHECK -> new Check(id, in.fixed("digest", Protocol.DIGEST_BYTES));
                default -> new Cancel(id);
            };
        }

        private int copyBytes(WireReader in) throws SieveException {
            int bytes = in.count("copied bytes", copyBytesLeft);
            copyBytesLeft -= bytes;
            return bytes;
        }

        private int[] pieces(WireReader in) throws SieveException {
            int[] pieces = new int[in.count("pieces", piecesLeft)];
            piecesLeft -= pieces.length;
            for (int i = 0; i < pieces.length; i++) {
                pieces[i] = in.count("piece", piece(Lane.COUNT - 1, bytesLeft));
                if (lengthOf(pieces[i]) == 0) throw Faults.violation("an empty piece");
                bytesLeft -= lengthOf(pieces[i]);
            }
            return pieces;
        }
    }
}
