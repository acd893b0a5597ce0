package dev.sieve.internal.transfer;

import dev.sieve.SieveException;
import dev.sieve.TransferListener;
import dev.sieve.internal.mark.Chunk;
import dev.sieve.internal.mark.DocumentChangedException;
import dev.sieve.internal.mark.TagPair;
import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Message;
import dev.sieve.internal.protocol.Signal;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;

/** Sends a batch: reads what the receiver wants, a chunk at a time, and never waits for the fate of a single file. */
public final class Sender {
    private static final int MAX_ATTEMPTS = 3;

    /** How much content is searched for tags that the operator may have forgotten to ask for. */
    private static final int HINT_BYTES = 4 << 20;

    /** On a slow line a full commit is minutes away, and a cut would lose every small file since the last. */
    private static final long COMMIT_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Link link;
    private final SendOptions options;
    private final Remarks remarks;
    private final Progress progress;
    private final Offers offers;
    private final Packer packer;

    /** The files being read, which take turns. */
    private final Deque<Packer.Feed> reading = new ArrayDeque<>();
    /** Folders end after all that is in them, or storing that would change their times. */
    private final Deque<Outgoing> openFolders = new ArrayDeque<>();

    private int hintBytesLeft;
    private boolean anyEnded;
    private long firstEndNanos;

    public Sender(
            Link link,
            ChannelSupply channels,
            Source source,
            SendOptions options,
            TransferListener listener,
            Meter meter) {
        this.link = link;
        this.options = options;
        remarks = new Remarks(link, listener);
        progress = new Progress(listener);
        offers = new Offers(link, source, options, remarks, progress);
        packer = new Packer(link, channels, options, meter);
        hintBytesLeft = options.tagHint().isEmpty() ? 0 : HINT_BYTES;
    }

    /** Returns when every entry has its verdict. */
    public void run() throws SieveException {
        try {
            while (true) {
                hearReplies();
                remarks.check();
                commitIfDue();
                if (offers.offerMore() || startNext() || readNext()) continue;
                packer.commit();
                if (offers.allSettled()) break;
                offers.onReply(link.receive());
            }
            link.send(Signal.Empty.DONE);
            while (!link.isIdle()) link.receive();
        } catch (SieveException e) {
            hearReplies(); // Acknowledgements that came before the failure still count.
            throw e;
        } finally {
            offers.interrupt();
            packer.discard();
            for (Packer.Feed feed : reading) feed.file().close();
        }
    }

    private void commitIfDue() throws SieveException {
        if (!anyEnded || System.nanoTime() - firstEndNanos < COMMIT_NANOS) return;
        anyEnded = false;
        packer.commit();
    }

    private void hearReplies() throws SieveException {
        for (Message reply = link.poll(); reply != null; reply = link.poll()) offers.onReply(reply);
    }

    private boolean startNext() throws SieveException {
        Outgoing next = offers.ready().peek();
        Outgoing folder = openFolders.peek();
        if (folder != null && (next == null ? offers.allAnswered() : !contains(folder.entry, next.entry))) {
            if (!reading.isEmpty()) return false;
            packer.end(openFolders.pop(), folder.entry.attributes());
            return true;
        }
        if (next == null || reading.size() >= packer.filesAtOnce()) return false;
        offers.ready().remove();
        switch (next.entry.kind()) {
            case FOLDER -> openFolders.push(next);
            case LINK -> packer.end(next, next.entry.attributes());
            case FILE, STREAM -> begin(next);
        }
        return true;
    }

    private static boolean contains(Entry folder, Entry entry) {
        return folder.name().isEmpty() ? !entry.name().isEmpty() : entry.name().startsWith(folder.name() + "/");
    }

    private void begin(Outgoing file) throws SieveException {
        packer.expect(file.entry);
        long before = file.position;
        try {
            file.open(options.marker(), options.blockBytes(), note -> remarks.onNote(file.entry.name() + ": " + note));
        } catch (IOException e) {
            fail(file, e);
            return;
        }
        Packer.Feed feed = packer.feedFor(file);
        reading.add(feed);
        packer.begin(feed);
        progress.advance(file.position - before);
    }

    private boolean readNext() throws SieveException {
        Packer.Feed feed = reading.poll();
        if (feed == null) return false;
        Outgoing file = feed.file();
        if (file.settled) { // The receiver could not store it.
            file.close();
            packer.cancel(file);
            return true;
        }
        Chunk chunk;
        Attributes attributes;
        try {
            chunk = file.cursor().next();
            attributes = chunk == null ? file.verify() : file.entry.attributes();
        } catch (IOException e) {
            fail(file, e);
            return true;
        }
        if (chunk == null) {
            file.close();
            if (!anyEnded) firstEndNanos = System.nanoTime();
            anyEnded = true;
            packer.end(file, attributes);
            return true;
        }
        reading.add(feed);
        try {
            hintAtTags(file, chunk);
            packer.add(feed, chunk);
            progress.advance(chunk.holeBytes() + chunk.length());
        } finally {
            chunk.release();
        }
        return true;
    }

    private void fail(Outgoing file, IOException cause) throws SieveException {
        file.close();
        link.checkAlive();
        if (cause instanceof DocumentChangedException && file.attempts < MAX_ATTEMPTS) {
            begin(file);
        } else {
            offers.giveUp(file, cause);
            packer.cancel(file);
        }
    }

    private void hintAtTags(Outgoing file, Chunk chunk) {
        if (hintBytesLeft <= 0) return;
        hintBytesLeft -= chunk.length();
        if (TagPair.DEFAULT.opensIn(chunk)) {
            hintBytesLeft = 0;
            remarks.onNote(file.entry.name() + ": " + options.tagHint());
        }
    }
}
