package dev.sieve.monitor.internal;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Buffers;
import dev.sieve.internal.protocol.ViewFrame;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.transfer.ViewText;
import io.netty.buffer.ByteBuf;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/** Puts the frames of one session's plain channels in the order of their blocks. Any thread may bring a frame. */
final class WatchedSession {
    /** The number of a frame that has no text and so need not wait for a check. */
    static final long NO_BLOCK = -1;

    /** What a frame is taken to use beyond its bytes. */
    private static final int FRAME_COST_BYTES = 2048;

    /** A live channel that is this far ahead of the others waits for them. */
    private static final long MAX_AHEAD_BYTES = 16 << 20;

    private static final long MAX_WAIT_NANOS = TimeUnit.MINUTES.toNanos(2);

    /** A sender stops when its window is full, so a block cannot wait for the next one for ever. No timeout is this short. */
    private static final long HOLD_NANOS = TimeUnit.MILLISECONDS.toNanos(1500);

    /** A block that waits for its turn, or for some of its frames. */
    private static final class Waiting {
        final ViewText text = new ViewText();
        final List<ByteBuf> payloads = new ArrayList<>();
        long cost;
        boolean damaged;
    }

    final String id;

    /** The live channels of a relay. Guarded by this. */
    final List<RelayedChannel> channels = new ArrayList<>();

    private final Monitor monitor;
    private final boolean blocking;
    private final SessionDocuments documents;
    private final NavigableMap<Long, Waiting> waiting = new TreeMap<>();
    private long waitingBytes;
    private long nextBlock;
    private long checkedBlocks;
    private long heldSinceNanos;
    private boolean hasUnexplainedLoss;
    private boolean over;

    WatchedSession(Monitor monitor, String id, boolean blocking) {
        this.monitor = monitor;
        this.id = id;
        this.blocking = blocking;
        documents = new SessionDocuments(monitor, id);
    }

    /**
     * Takes a frame's payload, which stays the caller's, and returns the number of its block.
     *
     * @param intactBytes how much of it lies before its first gap, which is more than its length if it has none
     */
    synchronized long onFrame(int channel, ByteBuf payload, int intactBytes) {
        if (over || !payload.isReadable()) return NO_BLOCK;
        int length = payload.readableBytes();
        boolean damaged = intactBytes <= length;
        try {
            ByteBuf text = payload.slice(0, Math.min(length, intactBytes));
            ViewFrame head = ViewFrame.read(text);
            text = payload.slice(text.readerIndex(), length - text.readerIndex());
            // Compressed text with a gap cannot be read at all.
            boolean unreadable = damaged && text.readableBytes() < head.textBytes();
            if (head.block() >= nextBlock)
                add(channel, head, unreadable ? zeros(head.textBytes()) : text.retain(), length, damaged);
            return head.block();
        } catch (SieveException e) {
            if (damaged) onLoss();
            else if (nextBlock == 0 && waiting.isEmpty()) stop("it carries no view; its sender must use --inspectable");
            else stop(e);
            return NO_BLOCK;
        }
    }

    private static ByteBuf zeros(int length) {
        return Buffers.direct(length).writeZero(length);
    }

    private void add(int channel, ViewFrame head, ByteBuf text, int length, boolean damaged) {
        Waiting block = waiting.computeIfAbsent(head.block(), unused -> new Waiting());
        block.payloads.add(text);
        // The head takes several times its length once it is parsed.
        long cost = FRAME_COST_BYTES
                + Math.max(length, text.readableBytes())
                + 64L * head.events().size()
                + 4L * head.pieces().length;
        block.cost += cost;
        count(cost);
        try {
            if (block.text.add(channel, head, text)) block.damaged |= damaged;
            applyWhole();
        } catch (SieveException e) {
            stop(e);
        }
    }

    private void applyWhole() throws SieveException {
        for (Waiting next = waiting.get(nextBlock);
                !over && next != null && next.text.isWhole();
                next = waiting.get(nextBlock)) {
            applyFirst();
            if (blocking) check(false);
        }
    }

    private void applyFirst() throws SieveException {
        Map.Entry<Long, Waiting> first = waiting.pollFirstEntry();
        Waiting block = first.getValue();
        ViewFrame lead = block.text.lead();
        if (first.getKey() > nextBlock || lead == null) documents.onLostBlock();
        if (first.getKey() > nextBlock || !block.text.isWhole()) hasUnexplainedLoss = lead == null;
        nextBlock = first.getKey() + 1;
        try {
            if (lead != null)
                documents.apply(lead.events(), block.text.isWhole() ? block.text.text() : null, block.damaged);
        } finally {
            release(block);
        }
    }

    private void check(boolean all) {
        boolean holdLast = documents.searchAhead(all);
        if (documents.hasFinding()) {
            stop("it has a finding");
            return;
        }
        checkedBlocks = holdLast ? nextBlock - 1 : nextBlock;
        heldSinceNanos = System.nanoTime();
    }

    /** Lets the last block go if the next one is slow to come. */
    synchronized void onQuiet() {
        if (blocking && !over && checkedBlocks < nextBlock && System.nanoTime() - heldSinceNanos > HOLD_NANOS)
            check(true);
    }

    /** Says whether a frame of this block may be passed on. */
    synchronized boolean hasCleared(long block) {
        return !over && block < checkedBlocks;
    }

    /** Makes a live channel wait while its last frame does, if much else is waiting too. */
    synchronized void awaitRoom(long block) throws InterruptedIOException {
        long deadline = System.nanoTime() + MAX_WAIT_NANOS;
        try {
            while (!over
                    && block >= nextBlock
                    && (waitingBytes > MAX_AHEAD_BYTES || monitor.waitingBytes.get() > Monitor.MAX_WAITING_BYTES)) {
                if (deadline - System.nanoTime() <= 0)
                    stop("one of its plain channels stalls, or does not pass through here");
                else TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
    }

    /** Says that bytes are missing which may have been a frame. */
    synchronized void onLoss() {
        hasUnexplainedLoss = true;
    }

    /** Stops waiting for the first block that is missing, and says whether any was. */
    synchronized boolean skipGap() {
        if (waiting.isEmpty()) return false;
        try {
            applyFirst();
            applyWhole();
        } catch (SieveException e) {
            stop(e);
        }
        return true;
    }

    synchronized boolean hasOpenDocuments() {
        return documents.anyOpen();
    }

    synchronized boolean isOver() {
        return over;
    }

    synchronized void finish() {
        while (!over && skipGap()) {
            // Each round takes one gap.
        }
        if (!over && hasUnexplainedLoss && !documents.anyOpen()) documents.reportLost();
        drop();
    }

    private void stop(SieveException cause) {
        String reason = Causes.of(cause);
        stop("it cannot be read: " + reason.replaceFirst("^the peer broke the protocol \\((.*)\\);.*", "$1"));
    }

    /** Reads no more of the session and, in a relay that blocks, cuts it. */
    synchronized void stop(String reason) {
        if (over) return;
        over = true;
        if (blocking) channels.forEach(RelayedChannel::cut);
        drop();
        if (blocking) monitor.listener.onBlocked(id, reason);
        else monitor.listener.onNote("session " + id + " is not watched, because " + reason);
    }

    private void drop() {
        over = true;
        waiting.values().forEach(this::release);
        waiting.clear();
        documents.closeAll();
        notifyAll();
    }

    private void release(Waiting block) {
        block.text.close();
        block.payloads.forEach(ByteBuf::release);
        count(-block.cost);
        notifyAll();
    }

    private void count(long bytes) {
        waitingBytes += bytes;
        monitor.waitingBytes.addAndGet(bytes);
    }
}
