package dev.sieve.internal.transfer;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Buffers;
import dev.sieve.internal.protocol.Block;
import dev.sieve.internal.protocol.FrameType;
import dev.sieve.internal.protocol.Framing;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Protocol;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.CompositeByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Gathers a block's pieces into one frame for each channel, and sends it at the rate allowed. */
final class BlockWriter {
    /** Pieces of this length, on average, are cheaper to refer to than to copy. */
    static final int LONG_PIECE_BYTES = 8 * 1024;

    /** How far a sender that stood idle may catch up. */
    private static final long BURST_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final Link link;
    private final SendOptions options;
    private final Meter meter;
    private final Shuffler shuffler = new Shuffler();
    private final BitSet plainSinceCommit = new BitSet();
    private long dueNanos = System.nanoTime();

    BlockWriter(Link link, SendOptions options, Meter meter) {
        this.link = link;
        this.options = options;
        this.meter = meter;
    }

    /** Takes the bytes of each content step, which stay the caller's. */
    void write(List<Block.Step> steps, List<ByteBuf> contents) throws SieveException {
        int[] bytesByLane = Block.bytesByLane(steps);
        ByteBuf[] frames = gather(steps, contents, bytesByLane);
        List<Link.Load> loads = new ArrayList<>();
        long wireBytes = 0;
        for (int lane = 0; lane < Lane.COUNT; lane++) {
            if (bytesByLane[lane] == 0) continue;
            Link.Load load = load(lane, bytesByLane[lane], frames[lane]);
            loads.add(load);
            wireBytes += Framing.cost(lane, load.length());
        }
        link.send(steps, loads, false);
        meter.add(bytesByLane);
        pace(wireBytes);
    }

    /** An empty frame on each plain channel shows that no frame was dropped from, or added to, its end. */
    void commit() throws SieveException {
        List<Link.Load> loads = new ArrayList<>();
        for (int lane = plainSinceCommit.nextSetBit(0); lane >= 0; lane = plainSinceCommit.nextSetBit(lane + 1)) {
            loads.add(new Link.Load(lane, 0, Unpooled.EMPTY_BUFFER));
        }
        plainSinceCommit.clear();
        link.send(List.of(), loads, true);
    }

    private ByteBuf[] gather(List<Block.Step> steps, List<ByteBuf> contents, int[] bytesByLane) {
        int pieces = 0;
        for (Block.Step step : steps) {
            if (step instanceof Block.Content content) pieces += content.pieces().length;
        }
        ByteBuf[] frames = new ByteBuf[Lane.COUNT];
        boolean allCopied = true;
        for (int lane = 0; lane < Lane.COUNT; lane++) {
            if (bytesByLane[lane] > 0) frames[lane] = startFrame(lane, bytesByLane[lane], pieces);
            allCopied &= !(frames[lane] instanceof CompositeByteBuf);
        }
        Iterator<ByteBuf> sources = contents.iterator();
        for (Block.Step step : steps) {
            if (!(step instanceof Block.Content content)) continue;
            ByteBuf source = sources.next();
            if (allCopied && Shuffler.suits(content.pieces(), source.capacity()))
                shuffler.split(content.pieces(), source, frames);
            else split(content.pieces(), source, frames);
        }
        return frames;
    }

    private void split(int[] pieces, ByteBuf source, ByteBuf[] frames) {
        int at = 0;
        for (int piece : pieces) {
            ByteBuf frame = frames[Block.laneOf(piece)];
            int length = Block.lengthOf(piece);
            if (frame instanceof CompositeByteBuf parts)
                parts.addComponent(true, source.slice(at, length).retain());
            else frame.writeBytes(source, at, length);
            at += length;
        }
    }

    private ByteBuf startFrame(int lane, int length, int blockPieces) {
        boolean secure = Lane.isSecure(lane);
        boolean byReference = secure
                ? blockPieces == 1 && length == Protocol.MAX_BLOCK_BYTES
                : length / blockPieces >= LONG_PIECE_BYTES && !options.compress();
        if (byReference) return Buffers.POOL.compositeDirectBuffer(Integer.MAX_VALUE);
        return secure ? Framing.begin(FrameType.DATA, length) : Buffers.direct(length);
    }

    private Link.Load load(int lane, int length, ByteBuf frame) {
        if (Lane.isSecure(lane)) {
            boolean byReference = frame instanceof CompositeByteBuf;
            return new Link.Load(lane, length, byReference ? Framing.wholeSecureBlock(frame) : Framing.pad(frame));
        }
        plainSinceCommit.set(lane);
        // Only a plain frame is compressed, and alone: its length can then tell of nothing but public text.
        ByteBuf payload = options.compress() ? Compression.shrink(frame) : frame;
        return new Link.Load(lane, payload.readableBytes(), payload);
    }

    private void pace(long wireBytes) throws SieveException {
        if (options.bytesPerSecond() == 0) return;
        long earliest = System.nanoTime() - BURST_NANOS;
        if (dueNanos - earliest < 0) dueNanos = earliest;
        dueNanos += TimeUnit.SECONDS.toNanos(wireBytes) / options.bytesPerSecond();
        link.pauseUntil(dueNanos);
    }
}
