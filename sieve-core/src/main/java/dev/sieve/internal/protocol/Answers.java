package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import java.util.List;

/** A receiver's answers to the oldest entries that have had none. */
public record Answers(List<Answer> answers) implements Message {
    /** A {@link Verdict} if there is nothing to send, or else {@link Wanted}. */
    public sealed interface Answer permits Verdict, Wanted {}

    /**
     * The receiver wants the entry, and already holds its first {@code heldBytes}, if the digests are right.
     *
     * @param digests one for each {@code segmentBytes} of what is held; the last segment may be shorter
     * @param hasOldCopy whether the receiver has a file of this name, to which the sender may send changes
     */
    public record Wanted(long heldBytes, long segmentBytes, List<byte[]> digests, boolean hasOldCopy)
            implements Answer {
        public static final Wanted WHOLE = new Wanted(0, 0, List.of(), false);

        /** The receiver makes a hard link of the entry, which only ends. No other answer has a segment but holds nothing. */
        public static final Wanted LINK = new Wanted(0, 1, List.of(), false);

        public boolean isLink() {
            return heldBytes == 0 && segmentBytes == 1;
        }

        public Wanted withOldCopy() {
            return new Wanted(heldBytes, segmentBytes, digests, true);
        }

        static Wanted read(WireReader in) throws SieveException {
            if (in.has(Feature.METADATA) && in.flag("link")) return LINK;
            boolean hasOldCopy = in.has(Feature.DELTA) && in.flag("old copy");
            long held = in.number("held bytes", Protocol.MAX_FILE_BYTES);
            if (held == 0) return hasOldCopy ? WHOLE.withOldCopy() : WHOLE;
            long segment = in.number("segment bytes", Protocol.MAX_FILE_BYTES);
            List<byte[]> digests = in.list(
                    "digests", Protocol.MAX_RESUME_SEGMENTS, each -> each.fixed("digest", Protocol.DIGEST_BYTES));
            if (segment == 0 || digests.size() != (held + segment - 1) / segment) {
                throw Faults.violation("the digests do not cover what is held");
            }
            return new Wanted(held, segment, digests, hasOldCopy);
        }

        void write(WireWriter out) {
            if (out.has(Feature.METADATA)) out.flag(isLink());
            if (isLink()) return;
            if (out.has(Feature.DELTA)) out.flag(hasOldCopy);
            out.number(heldBytes);
            if (heldBytes == 0) return;
            out.number(segmentBytes).number(digests.size());
            for (byte[] digest : digests) out.fixed(digest);
        }
    }

    static Answers read(WireReader in) throws SieveException {
        return new Answers(in.list(
                "answers", Offer.MAX_ENTRIES, each -> each.flag("wanted") ? Wanted.read(each) : Verdict.read(each)));
    }

    @Override
    public void write(WireWriter out) {
        out.number(answers.size());
        for (Answer answer : answers) {
            if (answer instanceof Wanted wanted) wanted.write(out.flag(true));
            else ((Verdict) answer).write(out.flag(false));
        }
    }

    @Override
    public FrameType type() {
        return FrameType.ANSWERS;
    }
}
