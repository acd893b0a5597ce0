package dev.sieve.internal.transfer;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveException;
import dev.sieve.Split;
import dev.sieve.internal.mark.Chunk;
import dev.sieve.internal.mark.Chunk.Runs;
import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Block;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.protocol.ViewFrame;
import dev.sieve.internal.split.Splitter;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Splits chunks into pieces and lays them out in blocks, which several small files may share. */
final class Packer {
    /** Ended entries are committed together, since each commit waits for the disk. */
    private static final int ENTRIES_PER_COMMIT = 512;

    private static final long BYTES_PER_COMMIT = 16 << 20;

    /** A file that is being marked may hold back three blocks, and a server has many sessions. */
    private static final int MAX_MARKED_AT_ONCE =
            (int) Math.min(Protocol.MAX_OPEN_FILES, 1 + Runtime.getRuntime().maxMemory() / (32 << 20));

    /** Counts against a channel that is resting, so that it is chosen only if all are. */
    private static final long RESTING_BYTES = 1L << 40;

    private final Link link;
    private final ChannelSupply channels;
    private final SendOptions options;
    private final Consumer<PackedBlock> blocks;
    private final Splitter secureSplitter;
    private final @Nullable ViewPacker view;
    private final Splitter.Pieces securePieces = (channel, length) -> addPiece(Lane.of(true, channel), length);
    private final Splitter.Pieces plainPieces = (channel, length) -> addPiece(Lane.of(false, channel), length);

    /** By lane, the content of the blocks that are being encoded. */
    private final long[] packedBytes = new long[Lane.COUNT];

    private final BitSet plainSinceCommit = new BitSet();
    private @Nullable Splitter plainSplitter;
    private int plainChannels = ChannelSupply.OPENING;

    // The block in hand. The pieces are those that are in no step yet.
    private PackedBlock block = new PackedBlock(new BitSet(), false);
    private int[] pieces = new int[Protocol.MAX_CHANNELS];
    private int pieceCount;
    private int blockPieces;
    private int blockBytes;
    private int copyBytes;

    private int uncommittedEntries;
    private long uncommittedBytes;

    Packer(Link link, ChannelSupply channels, SendOptions options, Consumer<PackedBlock> blocks) {
        this.link = link;
        this.channels = channels;
        this.options = options;
        this.blocks = blocks;
        view = options.hasView() ? new ViewPacker(link.views(), options.view() == SendOptions.View.NAMED) : null;
        secureSplitter = splitter(true, channels.secureChannels());
    }

    /** BFS keeps a file on one channel, so only several files at once can keep all the channels busy. */
    int filesAtOnce() {
        if (options.split() != Split.BFS) return 1;
        int most = options.marker().allowsClear() ? MAX_MARKED_AT_ONCE : Protocol.MAX_OPEN_FILES;
        return Math.min(most, Math.max(channels.secureChannels(), plainChannels));
    }

    /** Says whether an event can be packed now. Public text must wait until the plain channels have opened or failed. */
    boolean isReadyFor(ReadEvent event) throws SieveException {
        if (plainChannels != ChannelSupply.OPENING) return true;
        boolean needsPlain = event instanceof ReadEvent.Marked marked
                ? marked.chunk().runs().bytes(false) > 0
                : event instanceof ReadEvent.Began began && options.split() == Split.BFS && began.publicBytes() > 0;
        if (!needsPlain) return true;
        plainChannels = channels.plainChannels();
        if (plainChannels > 0) plainSplitter = splitter(false, plainChannels);
        return plainChannels != ChannelSupply.OPENING;
    }

    void begin(ReadEvent.Began start) {
        OutgoingEntry file = start.entry();
        // A long file must not keep the files before it waiting for their commit.
        if (uncommittedEntries > 0 && file.entry.size() >= BYTES_PER_COMMIT) commit();
        file.begun = true;
        file.position = start.keptBytes();
        file.expectedSecretBytes = start.secretBytes();
        file.expectedPublicBytes = start.publicBytes();
        file.secureList = null;
        file.plainList = null;
        file.lastWasSecret = false;
        // BFS gives out channels in the order of the files, not of their first bytes.
        if (options.split() == Split.BFS) {
            if (start.publicBytes() > 0 && plainChannels > 0) list(file, false);
            list(file, true);
        }
        if (isCrowded()) flush();
        if (view != null) view.begin(file);
        add(new Block.Begin(file.id, file.position));
    }

    /** The chunk stays the caller's. */
    void add(OutgoingEntry file, Chunk chunk) {
        if (chunk.length() > options.blockBytes() - blockBytes || isCrowded()) flush();
        Runs runs = chunk.runs();
        long hole = chunk.holeBytes();
        if (hole + chunk.length() + chunk.placeholderBefore(0).length == 0) return;
        file.position += hole;
        int stepStart = 0;
        for (int run = 0; run < runs.count(); run++) {
            if (isCrowded()) {
                addContent(file, hole, chunk, stepStart, runs.start(run));
                flush();
                hole = 0;
                stepStart = runs.start(run);
            }
            if (view != null) view.addPlaceholder(chunk.placeholderBefore(run));
            boolean secret = runs.isSecret(run);
            boolean secure = secret || plainChannels <= 0;
            int length = runs.end(run) - runs.start(run);
            list(file, secure).split(length, secret != file.lastWasSecret, secure ? securePieces : plainPieces);
            file.lastWasSecret = secret;
            block.mixed |= secure && !secret;
            file.count(secure, length);
        }
        if (view != null) view.addPlaceholder(chunk.placeholderBefore(runs.count()));
        addContent(file, hole, chunk, stepStart, chunk.length());
        if (blockBytes >= options.blockBytes()) flush();
    }

    private boolean isCrowded() {
        return blockPieces > Protocol.MAX_BLOCK_PIECES - Protocol.MAX_CHANNELS || (view != null && view.isFull());
    }

    /** Adds a step of a delta. */
    void add(OutgoingEntry file, Block.Step step) {
        if (step instanceof Block.Copy copy) {
            file.position += copy.holeBytes() + copy.bytes();
            copyBytes += copy.bytes();
        }
        add(step);
        // The receiver should copy while we read on. One step is far shorter than the other half.
        if (copyBytes >= Protocol.MAX_BLOCK_COPY_BYTES / 2) flush();
    }

    void end(OutgoingEntry entry, Attributes attributes) {
        if (view != null) view.close(entry, ViewFrame.Kind.END);
        add(new Block.End(entry.id, entry.position, attributes));
        uncommittedEntries++;
        uncommittedBytes += entry.position;
        if (uncommittedEntries >= ENTRIES_PER_COMMIT || uncommittedBytes >= BYTES_PER_COMMIT) commit();
    }

    void cancel(OutgoingEntry entry) {
        if (view != null) view.close(entry, ViewFrame.Kind.CANCEL);
        add(new Block.Cancel(entry.id));
        if (entry.entry.nameChars() > Protocol.MAX_TEXT_BYTES) flush(); // The receiver counts the name until it hears.
    }

    boolean hasUncommitted() {
        return uncommittedEntries > 0;
    }

    /** Hands on the block in hand, and asks for all that has ended to be made durable. */
    void commit() {
        flush();
        if (uncommittedEntries == 0) return;
        // An empty frame on each plain channel shows that no frame was dropped from its end, or added to it.
        blocks.accept(new PackedBlock((BitSet) plainSinceCommit.clone(), true));
        plainSinceCommit.clear();
        uncommittedEntries = 0;
        uncommittedBytes = 0;
    }

    /** Hands on the block in hand, unless it is empty. */
    void flush() {
        if (block.steps.isEmpty()) return;
        if (view != null) block.view = view.take(block.lanes);
        plainSinceCommit.or(block.lanes);
        plainSinceCommit.clear(0, Protocol.MAX_CHANNELS);
        for (int lane = 0; lane < Lane.COUNT; lane++) packedBytes[lane] += block.bytesByLane[lane];
        blocks.accept(block);
        block = new PackedBlock(new BitSet(), false);
        blockPieces = 0;
        blockBytes = 0;
        copyBytes = 0;
        secureSplitter.endBlock();
        if (plainSplitter != null) plainSplitter.endBlock();
    }

    /** Says that a block has gone to the link, which counts it from now on. */
    void onSent(PackedBlock sent) {
        for (int lane = 0; lane < Lane.COUNT; lane++) packedBytes[lane] -= sent.bytesByLane[lane];
    }

    /** The published splits have a fixed number of channels. The adaptive one also takes those that open later. */
    private Splitter splitter(boolean secure, int count) {
        if (options.split() != Split.ADAPTIVE) return new Splitter(options.split(), count, channel -> 0);
        return new Splitter(Split.ADAPTIVE, Protocol.MAX_CHANNELS, channel -> backlog(secure, channel, count));
    }

    private long backlog(boolean secure, int channel, int firstCount) {
        int grown = link.grownChannels(secure);
        if (channel >= Math.max(firstCount, grown)) return Splitter.UNUSABLE;
        int lane = Lane.of(secure, channel);
        // Layouts must not queue behind content, so the first channel is kept for them once the client has added
        // others.
        if (lane == Lane.CONTROL && grown > 1) return Splitter.UNUSABLE;
        return link.unsentBytes(lane) + packedBytes[lane] + (link.isResting(lane) ? RESTING_BYTES : 0);
    }

    private Splitter.FileList list(OutgoingEntry file, boolean secure) {
        if (secure) {
            long bytes = file.expectedSecretBytes + (plainChannels == 0 ? file.expectedPublicBytes : 0);
            if (file.secureList == null) file.secureList = secureSplitter.startFile(bytes);
            return file.secureList;
        }
        if (file.plainList == null)
            file.plainList = requireNonNull(plainSplitter).startFile(file.expectedPublicBytes);
        return file.plainList;
    }

    private void addPiece(int lane, int length) {
        if (view != null && !Lane.isSecure(lane)) view.addPublic(lane - Protocol.MAX_CHANNELS, length);
        blockBytes += length;
        block.bytesByLane[lane] += length;
        if (pieceCount > 0 && Block.laneOf(pieces[pieceCount - 1]) == lane) {
            pieces[pieceCount - 1] = Block.piece(lane, Block.lengthOf(pieces[pieceCount - 1]) + length);
            return;
        }
        if (pieceCount == pieces.length) pieces = Arrays.copyOf(pieces, 2 * pieces.length);
        pieces[pieceCount++] = Block.piece(lane, length);
        if (block.bytesByLane[lane] == length) block.lanes.set(lane);
        blockPieces++;
    }

    private void addContent(OutgoingEntry file, long hole, Chunk chunk, int from, int to) {
        Block.Content step = new Block.Content(file.id, hole, Arrays.copyOf(pieces, pieceCount));
        pieceCount = 0;
        if (view != null) view.endText(file, block.lanes);
        block.contents.add(chunk.content().slice(from, to - from).retain());
        add(step);
    }

    private void add(Block.Step step) {
        block.steps.add(step);
        if (block.steps.size() == Protocol.MAX_BLOCK_STEPS) flush();
    }
}
