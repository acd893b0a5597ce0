package dev.sieve.internal.transfer;

import dev.sieve.SieveException;
import dev.sieve.TransferListener;
import dev.sieve.internal.os.OrderedWork;
import dev.sieve.internal.protocol.Answers;
import dev.sieve.internal.protocol.Block;
import dev.sieve.internal.protocol.DeltaMessage;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Feature;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Message;
import dev.sieve.internal.protocol.Offer;
import dev.sieve.internal.protocol.OutgoingMessage;
import dev.sieve.internal.protocol.Signal;
import dev.sieve.internal.text.Causes;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Coordinates the sending of one request. It never waits for the fate of a single file.
 *
 * <pre>
 * OfferScanner -> Offers -> ContentReader -> Packer -> PackedBlock.encode -> Link
 * worker          here      worker           here      workers               event loops
 * </pre>
 */
public final class Sender extends Coordinator {
    private static final int READS_AHEAD = 1;
    private static final int ENCODINGS_AHEAD = 2;

    /** On a slow line a full commit is minutes away, and a cut would lose every small file since the last. */
    private static final long COMMIT_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** How far a sender that stood idle may catch up with its rate limit. */
    private static final long BURST_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private record Encoded(OutgoingMessage message, PackedBlock layout) {}

    private final SendOptions options;
    private final Meter meter;
    private final SenderReports reports;
    private final Progress progress;
    private final OfferScanner scanner;
    private final Offers offers;
    private final ContentReader reader;
    private final Packer packer;
    private final DeltaChoice deltas;

    // The stages, and what waits between them. Each of these queues is refilled only when it is empty.
    private final OrderedWork<OfferScanner.Batch> scans = newStage(1, batch -> {});
    private final OrderedWork<List<ReadEvent>> reads = newStage(READS_AHEAD, ReadEvent::release);
    private final Deque<ReadEvent> events = new ArrayDeque<>();
    private final Deque<PackedBlock> packed = new ArrayDeque<>();
    private final OrderedWork<Encoded> encodings =
            newStage(ENCODINGS_AHEAD, block -> block.message().release());
    private final List<OutgoingEntry> delivered = new ArrayList<>();
    private final OrderedWork<List<String>> removals = newStage(1, notes -> {});

    /** The check that began before the session, until the first answers have come. */
    private @Nullable EarlyCheck first;

    /** Whether the last read found every file waiting for the receiver, and whether that has replied since it began. */
    private boolean readNothing;

    private boolean heardSinceRead;

    private int unreadEntries;
    private long commitDueNanos;
    private long sendDueNanos;
    private boolean checkedCompression;
    private boolean paused;
    private boolean saidDone;
    private boolean readerClosed;

    /** The request must have been sent or received. The source and the check stay the caller's to close. */
    public Sender(
            Link link,
            Scheduler scheduler,
            ChannelSupply channels,
            Source source,
            @Nullable EarlyCheck first,
            SendOptions options,
            TransferListener listener,
            Meter meter) {
        super(link, scheduler);
        this.options = options;
        this.meter = meter;
        reports = new SenderReports(link, listener);
        progress = new Progress(listener);
        scanner = new OfferScanner(source, options, link.has(Feature.IDENTITY), link::checkAlive);
        deltas = new DeltaChoice(link, options);
        reader = new ContentReader(options, deltas, scheduler, link::checkAlive, first);
        this.first = first;
        offers = new Offers(link, reports, progress, this::read, this::onDelivered);
        packer = new Packer(link, channels, options, packed::add);
        sendDueNanos = scheduler.nanoTime();
    }

    @Override
    @SuppressWarnings("ShortCircuitBoolean") // Every stage gets its turn.
    boolean advance() throws IOException {
        if (saidDone && link.isIdle()) return finish();
        boolean moved = hearReply() | removeSources();
        if (saidDone) {
            paused = false;
            link.flush();
            return moved;
        }
        moved |= offer() | takeRead() | pack() | encode() | sendBlock() | startRead();
        if (moved) return true;
        if (unreadEntries > 0) {
            if (isStalled() && events.isEmpty()) packer.flush();
            return !packed.isEmpty() && !encodings.isFull();
        }
        if (offers.expectsAnswers()) packer.flush();
        else packer.commit();
        if (!packed.isEmpty()) return !encodings.isFull();
        saidDone = offers.allSettled() && encodings.isEmpty() && delivered.isEmpty() && removals.isEmpty();
        if (saidDone) scheduler.awaitListener();
        if (saidDone) link.send(Signal.Empty.DONE);
        return saidDone;
    }

    @Override
    public long nanosUntilDue() {
        long now = scheduler.nanoTime();
        long commit = packer.hasUncommitted() && commitDueNanos - now > 0 ? commitDueNanos - now : NEVER;
        return paused ? Math.max(0, sendDueNanos - now) : commit;
    }

    private boolean hearReply() throws SieveException {
        Message reply = link.poll();
        if (reply != null) offers.onReply(reply);
        heardSinceRead |= reply != null;
        if (first != null && reply instanceof Answers) {
            if (!offers.wantsContent()) first.cancel();
            first = null;
        }
        return reply != null;
    }

    private boolean offer() throws IOException {
        // Offers stop while sources wait to be removed, which bounds that list.
        if (scans.isEmpty() && offers.wantsMore() && delivered.size() < Offer.MAX_ENTRIES)
            scans.submitInOrder(scanner::scan);
        OfferScanner.Batch batch = link.flush() ? poll(scans) : null;
        if (batch != null) offers.offer(batch);
        return batch != null;
    }

    private void read(OutgoingEntry entry) {
        reader.add(entry);
        unreadEntries++;
        heardSinceRead = true;
    }

    private boolean startRead() {
        // Reading further ahead of a link that is full would only push its blocks out of the cache.
        if (unreadEntries == 0 || !events.isEmpty() || reads.isFull() || link.isBackedUp()) return false;
        if (isStalled()) return false;
        readNothing = false;
        heardSinceRead = false;
        int filesAtOnce = packer.filesAtOnce();
        reads.submitInOrder(() -> reader.read(filesAtOnce));
        return true;
    }

    private boolean isStalled() {
        return readNothing && !heardSinceRead;
    }

    private boolean takeRead() throws IOException {
        List<ReadEvent> read = events.isEmpty() && packed.isEmpty() ? poll(reads) : null;
        if (read == null) return false;
        readNothing = read.isEmpty();
        events.addAll(read);
        return true;
    }

    private boolean pack() throws SieveException {
        if (!packed.isEmpty() || !link.flush()) return false;
        boolean moved = false;
        while (packed.isEmpty() && !events.isEmpty() && packer.isReadyFor(events.element())) {
            pack(events.remove());
            moved = true;
        }
        if (packer.hasUncommitted() && scheduler.nanoTime() - commitDueNanos >= 0) packer.commit();
        return moved;
    }

    private void pack(ReadEvent event) throws SieveException {
        OutgoingEntry entry = event.entry();
        long before = entry.position;
        if (event instanceof ReadEvent.Marked marked) {
            packer.add(entry, marked.chunk());
            marked.chunk().release();
        } else if (event instanceof ReadEvent.Began began) {
            packer.begin(began);
        } else if (event instanceof ReadEvent.Asked asked) {
            entry.awaitedReplies++;
            if (!entry.settled) link.send(new DeltaMessage.Chunks(entry.id, asked.fingerprints()));
        } else if (event instanceof ReadEvent.Stepped stepped) {
            if (stepped.step() instanceof Block.Check) entry.awaitedReplies++;
            packer.add(entry, stepped.step());
        } else if (event instanceof ReadEvent.Noted noted) {
            reports.note(entry.entry.name() + ": " + noted.note());
        } else if (event instanceof ReadEvent.Ended ended) {
            if (!packer.hasUncommitted()) commitDueNanos = scheduler.nanoTime() + COMMIT_NANOS;
            packer.end(entry, ended.attributes());
            unreadEntries--;
        } else if (event instanceof ReadEvent.Dropped dropped) {
            if (dropped.cause() != null) offers.giveUp(entry, dropped.cause());
            packer.cancel(entry);
            unreadEntries--;
        }
        if (entry.position != before) progress.advance(entry.position - before);
    }

    private boolean encode() throws SieveException {
        if (packed.isEmpty() || encodings.isFull()) return false;
        boolean compresses = options.rules().compressSecure()
                || (options.compress() && options.marker().allowsClear());
        if (compresses && !checkedCompression) {
            checkedCompression = true;
            if (!Compression.FAILURE.isEmpty()) reports.note(Compression.FAILURE);
        }
        OutgoingMessage message = link.startBlock(packed.element().lanes);
        PackedBlock block = packed.remove();
        encodings.submit(() -> new Encoded(block.encode(message, options), block), block::release);
        return true;
    }

    private boolean sendBlock() throws IOException {
        long now = scheduler.nanoTime();
        paused = sendDueNanos - now > 0;
        Encoded block = !paused && link.flush() ? poll(encodings) : null;
        if (block == null) return false;
        link.send(block.message());
        packer.onSent(block.layout());
        deltas.onBlockSent(block.message().contentCost(), now);
        meter.add(block.layout().bytesByLane, block.layout().steps);
        if (options.bytesPerSecond() > 0) {
            if (now - sendDueNanos > BURST_NANOS) sendDueNanos = now - BURST_NANOS;
            sendDueNanos += TimeUnit.SECONDS.toNanos(block.message().contentCost()) / options.bytesPerSecond();
        }
        return true;
    }

    /** Runs on a worker, because it waits for a check that is under way. */
    private List<String> closeReader() {
        reader.close();
        return List.of();
    }

    private void onDelivered(OutgoingEntry entry) {
        if (options.removeSource()) delivered.add(entry);
    }

    private boolean removeSources() throws IOException {
        List<String> notes = poll(removals);
        if (notes != null) notes.forEach(reports.listener()::onNote);
        if (delivered.isEmpty() || removals.isFull()) return notes != null;
        List<OutgoingEntry> entries = List.copyOf(delivered);
        delivered.clear();
        removals.submitInOrder(() -> remove(entries));
        return true;
    }

    /** Runs on a worker, and returns a note for each source that stays. */
    private static List<String> remove(List<OutgoingEntry> entries) {
        List<String> notes = new ArrayList<>();
        for (OutgoingEntry entry : entries) {
            try {
                if (entry.probe != null) entry.probe.checkStood(entry.stored);
                entry.item.remove();
            } catch (IOException e) {
                notes.add(entry.entry.name() + ": it has arrived, but the source stays: " + Causes.of(e));
            }
        }
        return notes;
    }

    @Override
    boolean windDown(Throwable cause) throws IOException {
        paused = false;
        try {
            // Acknowledgements that came before the failure still count.
            if (hearReply()) return true;
        } catch (SieveException allHeard) {
            // The first failure is the one to report.
        }
        link.cancel(Faults.of(cause));
        scans.close();
        reads.close();
        encodings.close();
        if (removeSources()) return true;
        if (!scans.isIdle() || !encodings.isIdle() || !removals.isEmpty()) return false;
        // A stream may be silent for hours, and the failure must not wait for that.
        if (!reads.isIdle() && !offers.wantsStream()) return false;
        if (!readerClosed) {
            readerClosed = true;
            if (reads.isIdle()) removals.submitInOrder(this::closeReader);
            else scheduler.execute(reader::close);
            return true;
        }
        ReadEvent.release(events);
        events.clear();
        packer.flush();
        while (!packed.isEmpty()) packed.remove().release();
        offers.interrupt();
        return finish();
    }
}
