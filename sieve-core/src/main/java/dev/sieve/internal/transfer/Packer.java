package dev.sieve.internal.transfer;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveException;
import dev.sieve.Split;
import dev.sieve.internal.mark.Chunk;
import dev.sieve.internal.mark.MarkedStream;
import dev.sieve.internal.mark.Runs;
import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Block;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.split.Splitter;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Splits chunks into pieces and lays them out in blocks, which several small files may share. */
final class Packer {
    /** Ended entries are committed together, since each commit waits for the disk. */
    private static final int ENTRIES_PER_COMMIT = 512;

    private static final long BYTES_PER_COMMIT = 16 << 20;

    /** A file that is being marked may hold back three blocks, and a server has many sessions. */
    private static final int MAX_MARKED_AT_ONCE =
            (int) Math.min(Protocol.MAX_OPEN_FILES, 1 + Runtime.getRuntime().maxMemory() / (32 << 20));

    /** One file's way into the blocks. */
    static final class Feed {
        private final Outgoing file;
        private Splitter.@Nullable FileList secureList;
        private Splitter.@Nullable FileList plainList;
        private boolean lastWasSecret;

        private Feed(Outgoing file) {
            this.file = file;
        }

        Outgoing file() {
            return file;
        }
    }

    private final Link link;
    private final ChannelSupply channels;
    private final SendOptions options;
    private final BlockWriter writer;
    private final Splitter secureSplitter;
    private final Splitter.Pieces securePieces = (channel, length) -> addPiece(Lane.of(true, channel), length);
    private final Splitter.Pieces plainPieces = (channel, length) -> addPiece(Lane.of(false, channel), length);
    private @Nullable Splitter plainSplitter;
    private int plainChannels = -1;

    // The block in hand. The pieces are those that are in no step yet.
    private final List<Block.Step> steps = new ArrayList<>();
    private final List<ByteBuf> contents = new ArrayList<>();
    private int[] pieces = new int[Protocol.MAX_CHANNELS];
    private int pieceCount;
    private int blockPieces;
    private int blockBytes;

    private int uncommittedEntries;
    private long uncommittedBytes;

    Packer(Link link, ChannelSupply channels, SendOptions options, Meter meter) {
        this.link = link;
        this.channels = channels;
        this.options = options;
        writer = new BlockWriter(link, options, meter);
        secureSplitter = splitter(true, channels.secureChannels());
    }

    /** BFS keeps a file on one channel, so only several files at once can keep all the channels busy. */
    int filesAtOnce() {
        if (options.split() != Split.BFS) return 1;
        int most = options.marker().allowsClear() ? MAX_MARKED_AT_ONCE : Protocol.MAX_OPEN_FILES;
        return Math.min(most, Math.max(channels.secureChannels(), plainChannels));
    }

    /** Commits first if what comes next would keep ended files waiting. */
    void expect(Entry next) throws SieveException {
        if (uncommittedEntries > 0 && next.size() >= BYTES_PER_COMMIT) commit();
    }

    Feed feedFor(Outgoing file) {
        return new Feed(file);
    }

    void begin(Feed feed) throws SieveException {
        // BFS gives out channels in the order of the files, not of their first bytes.
        if (options.split() == Split.BFS) {
            if (feed.file.cursor().stream().expectedBytes(false) > 0 && hasPlain()) list(feed, false);
            list(feed, true);
        }
        add(new Block.Begin(feed.file.id, feed.file.position));
    }

    void add(Feed feed, Chunk chunk) throws SieveException {
        if (chunk.length() > options.blockBytes() - blockBytes) flush();
        Outgoing file = feed.file;
        Runs runs = chunk.runs();
        long hole = chunk.holeBytes();
        file.position += hole;
        int stepStart = 0;
        for (int run = 0; run < runs.count(); run++) {
            if (blockPieces > Protocol.MAX_BLOCK_PIECES - Protocol.MAX_CHANNELS) {
                addContent(file, hole, chunk, stepStart, runs.start(run));
                flush();
                hole = 0;
                stepStart = runs.start(run);
            }
            boolean secret = runs.isSecret(run);
            boolean secure = secret || !hasPlain();
            int length = runs.end(run) - runs.start(run);
            list(feed, secure).split(length, secret != feed.lastWasSecret, secure ? securePieces : plainPieces);
            feed.lastWasSecret = secret;
            file.count(secure, length);
        }
        addContent(file, hole, chunk, stepStart, chunk.length());
        if (blockBytes >= options.blockBytes()) flush();
    }

    void end(Outgoing entry, Attributes attributes) throws SieveException {
        add(new Block.End(entry.id, entry.position, attributes));
        uncommittedEntries++;
        uncommittedBytes += entry.position;
        if (uncommittedEntries >= ENTRIES_PER_COMMIT || uncommittedBytes >= BYTES_PER_COMMIT) commit();
    }

    void cancel(Outgoing entry) throws SieveException {
        add(new Block.Cancel(entry.id));
        if (entry.entry.nameChars() > Protocol.MAX_TEXT_BYTES) flush(); // The receiver counts the name until it hears.
    }

    /** Sends the block in hand, and asks for all that has ended to be made durable. */
    void commit() throws SieveException {
        flush();
        if (uncommittedEntries > 0) writer.commit();
        uncommittedEntries = 0;
        uncommittedBytes = 0;
    }

    void discard() {
        for (ByteBuf content : contents) content.release();
        contents.clear();
        steps.clear();
    }

    private boolean hasPlain() throws SieveException {
        if (plainChannels < 0) openPlain();
        return plainChannels > 0;
    }

    private void openPlain() throws SieveException {
        plainChannels = channels.plainChannels();
        if (plainChannels > 0) plainSplitter = splitter(false, plainChannels);
    }

    private Splitter splitter(boolean secure, int count) {
        return new Splitter(options.split(), count, channel -> link.unsentBytes(Lane.of(secure, channel)));
    }

    private Splitter.FileList list(Feed feed, boolean secure) {
        Splitter.FileList list = secure ? feed.secureList : feed.plainList;
        return list != null ? list : startList(feed, secure);
    }

    private Splitter.FileList startList(Feed feed, boolean secure) {
        MarkedStream stream = feed.file.cursor().stream();
        long listBytes =
                stream.expectedBytes(secure) + (secure && plainChannels == 0 ? stream.expectedBytes(false) : 0);
        Splitter.FileList list = (secure ? secureSplitter : requireNonNull(plainSplitter)).startFile(listBytes);
        if (secure) feed.secureList = list;
        else feed.plainList = list;
        return list;
    }

    private void addPiece(int lane, int length) {
        blockBytes += length;
        if (pieceCount > 0 && Block.laneOf(pieces[pieceCount - 1]) == lane) {
            pieces[pieceCount - 1] = Block.piece(lane, Block.lengthOf(pieces[pieceCount - 1]) + length);
            return;
        }
        if (pieceCount == pieces.length) pieces = Arrays.copyOf(pieces, 2 * pieces.length);
        pieces[pieceCount++] = Block.piece(lane, length);
        blockPieces++;
    }

    private void addContent(Outgoing file, long hole, Chunk chunk, int from, int to) throws SieveException {
        Block.Content step = new Block.Content(file.id, hole, Arrays.copyOf(pieces, pieceCount));
        pieceCount = 0;
        contents.add(chunk.content().slice(from, to - from).retain());
        add(step);
    }

    private void add(Block.Step step) throws SieveException {
        steps.add(step);
        if (steps.size() == Protocol.MAX_BLOCK_STEPS) flush();
    }

    private void flush() throws SieveException {
        if (steps.isEmpty()) return;
        writer.write(steps, contents);
        discard();
        blockPieces = 0;
        blockBytes = 0;
        secureSplitter.endBlock();
        if (plainSplitter != null) plainSplitter.endBlock();
    }
}
