package dev.sieve.internal.transfer;

import static java.util.Objects.requireNonNull;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.internal.os.Buffers;
import dev.sieve.internal.protocol.Block;
import dev.sieve.internal.protocol.DeltaMessage;
import dev.sieve.internal.protocol.IncomingFrame;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.Verdict;
import dev.sieve.internal.store.Upload;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A block whose layout has been checked and whose frames have arrived. Workers decode it, and then write it. */
final class ReceivedBlock {
    /** Pieces of this length, on average, are cheaper to write from where they lie than to copy. */
    private static final int LONG_PIECE_BYTES = 8 * 1024;

    private static final Verdict CANCELLED = new Verdict(FileResult.Outcome.INTERRUPTED, "the sender gave it up");

    /** A step with its entry, and the offset in the file at which its content starts. */
    record Action(Block.Step step, IncomingEntry entry, long position) {}

    final Block layout;
    final List<Action> actions;
    final int[] bytesByLane;

    /** What the writer has to tell the sender. */
    final List<DeltaMessage.Checked> checks = new ArrayList<>();

    private final List<IncomingFrame> frames;
    private final @Nullable ReceivedView view;
    private final List<ByteBuf> scratch = new ArrayList<>();
    private final Deque<ByteBuffer[]> contents = new ArrayDeque<>();

    /** Takes over the frames. */
    ReceivedBlock(Block layout, List<Action> actions, List<IncomingFrame> frames, @Nullable ViewCheck views) {
        view = views == null ? null : new ReceivedView(views);
        this.layout = layout;
        this.actions = actions;
        this.frames = frames;
        bytesByLane = Block.bytesByLane(layout.steps());
    }

    /** Verifies every frame, and restores the order of the content. One rule does that for every split. */
    ReceivedBlock decode() throws SieveException {
        try {
            @Nullable ByteBuf[] payloads = new ByteBuf[Lane.COUNT];
            for (IncomingFrame frame : frames) {
                ByteBuf payload = frame.verify();
                if (view != null && !Lane.isSecure(frame.lane())) {
                    view.add(frame.lane(), payload);
                    continue;
                }
                int length = bytesByLane[frame.lane()];
                payloads[frame.lane()] =
                        payload.readableBytes() < length ? Compression.expand(payload, newScratch(length)) : payload;
            }
            Placeholders placeholders = view == null ? Placeholders.NONE : view.extract(bytesByLane, payloads);
            Shuffler shuffler = new Shuffler(placeholders);
            for (Block.Step step : layout.steps()) {
                if (step instanceof Block.Content content)
                    contents.add(integrate(content, payloads, placeholders, shuffler));
            }
            if (view != null) {
                for (int piece : placeholders.rest()) take(piece, payloads, placeholders);
                view.notePlaceholders(placeholders.bytes);
            }
            return this;
        } catch (SieveException | RuntimeException | Error e) {
            release();
            throw e;
        }
    }

    private ByteBuffer[] integrate(
            Block.Content step, @Nullable ByteBuf[] payloads, Placeholders placeholders, Shuffler shuffler) {
        int count = step.pieces().length;
        int[] pieces = placeholders.among(step.pieces());
        int total = step.bytes();
        if (count <= 1 || total / count >= LONG_PIECE_BYTES) {
            ByteBuffer[] parts = new ByteBuffer[count];
            int next = 0;
            for (int piece : pieces) {
                ByteBuf part = take(piece, payloads, placeholders);
                if (piece >= 0) parts[next++] = part.nioBuffer();
            }
            return parts;
        }
        ByteBuf text = newScratch(total);
        if (Shuffler.suits(pieces, total)) {
            shuffler.combine(pieces, payloads, text);
        } else {
            for (int piece : pieces) text.writeBytes(take(piece, payloads, placeholders));
        }
        return new ByteBuffer[] {text.nioBuffer()};
    }

    /** Returns a piece of a file. A placeholder is set aside instead. */
    private static ByteBuf take(int piece, @Nullable ByteBuf[] payloads, Placeholders placeholders) {
        if (piece >= 0) return requireNonNull(payloads[Block.laneOf(piece)]).readSlice(Block.lengthOf(piece));
        int length = Block.lengthOf(~piece);
        requireNonNull(payloads[Block.laneOf(~piece)])
                .readBytes(placeholders.bytes, placeholders.advance(length), length);
        return Unpooled.EMPTY_BUFFER;
    }

    private ByteBuf newScratch(int bytes) {
        scratch.add(Buffers.direct(bytes));
        return scratch.get(scratch.size() - 1);
    }

    /** Carries out the steps, after those of all earlier blocks, and releases the content. */
    ReceivedBlock write() throws SieveException {
        try {
            if (view != null) view.checkAgainst(actions);
            for (Action action : actions) {
                ByteBuffer[] content = action.step() instanceof Block.Content ? contents.remove() : new ByteBuffer[0];
                IncomingEntry entry = action.entry();
                try {
                    if (entry.upload != null) apply(action, entry.upload, content);
                } catch (IOException e) {
                    entry.verdict = Destination.explain(e);
                    entry.abandon(false);
                }
            }
            return this;
        } finally {
            release();
        }
    }

    private void apply(Action action, Upload upload, ByteBuffer[] content) throws IOException {
        Block.Step step = action.step();
        IncomingEntry entry = action.entry();
        Patch patch = entry.patch;
        if (step instanceof Block.Begin begin) {
            if (patch != null) patch.onBegin();
            entry.failedCheck = false;
            upload.begin(begin.keptBytes());
        } else if (step instanceof Block.StartDelta) {
            requireNonNull(patch).start(action.position());
        } else if (step instanceof Block.Copy copy) {
            requireNonNull(patch).copy(upload, action.position(), copy.bytes());
        } else if (step instanceof Block.Check check) {
            entry.failedCheck = !requireNonNull(patch).matches(action.position(), check.digest());
            checks.add(new DeltaMessage.Checked(entry.id, !entry.failedCheck));
        } else if (step instanceof Block.End end) {
            if (entry.failedCheck)
                throw new IOException("the file that was rebuilt from the changes does not match the source");
            if (patch != null) patch.close();
            upload.finish(end.size(), Destination.metadataOf(end.attributes()));
        } else if (step instanceof Block.Cancel) {
            entry.verdict = CANCELLED;
            entry.abandon(false);
        } else if (content.length > 0) {
            if (patch != null) patch.absorb(action.position(), content);
            upload.write(action.position(), content);
        }
    }

    void release() {
        if (view != null) view.close();
        frames.forEach(IncomingFrame::release);
        scratch.forEach(ByteBuf::release);
    }
}
