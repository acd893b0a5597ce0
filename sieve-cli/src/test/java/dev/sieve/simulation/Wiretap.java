package dev.sieve.simulation;

import com.github.luben.zstd.Zstd;
import dev.sieve.internal.protocol.Protocol;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.nio.ByteBuffer;

/** Reads everything that is written to a plain channel, and fails the run at a secret byte or a name. */
final class Wiretap {
    /** In ciphertext or a header, so many secret letters in a row come by chance once in 2 * 10^13 places. */
    private static final int TELLING_RUN = 10;

    private static final int HEADER_BYTES = 4;
    private static final int ZSTD_MAGIC = 0x28b52ffd;

    private final World world;
    private final Workload workload;

    Wiretap(World world, Workload workload) {
        this.world = world;
        this.workload = workload;
    }

    void inspect(ByteBuf written, boolean isFrame) {
        byte[] bytes = isFrame
                ? ByteBufUtil.getBytes(
                        written,
                        written.readerIndex() + HEADER_BYTES,
                        written.readableBytes() - HEADER_BYTES - Protocol.MAC_BYTES)
                : ByteBufUtil.getBytes(written);
        if (isFrame && bytes.length > 4 && ByteBuffer.wrap(bytes).getInt() == ZSTD_MAGIC)
            bytes = Zstd.decompress(bytes, Protocol.MAX_BLOCK_BYTES);
        if (isFrame && bytes.length > 0 && workload.marks == Workload.Marks.NONE && !workload.inspectable)
            world.fail("content on a plain channel, which nobody allowed");
        boolean onlyText = isFrame && !workload.inspectable && workload.encryption != Workload.Encryption.AT_CLIENT;
        int run = 0;
        for (byte each : bytes) {
            run = Texts.isSecret(each) ? run + 1 : 0;
            if (run < (onlyText ? 1 : TELLING_RUN)) continue;
            world.fail("a secret on a plain channel");
            return;
        }
    }
}
