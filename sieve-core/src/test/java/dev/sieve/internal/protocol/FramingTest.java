package dev.sieve.internal.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Buffers;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FramingTest {
    private final List<String> heard = new ArrayList<>();
    private final FrameAssembler.Sink sink = new FrameAssembler.Sink() {
        @Override
        public void onHeader(int lane, FrameType type, int length) {
            heard.add(type + " of " + length);
        }

        @Override
        public void onFrame(int lane, FrameType type, ByteBuf frame) {
            heard.add(frame.toString(US_ASCII));
            frame.release();
        }
    };

    @Test
    void everyLengthIsPaddedToTheNextBucket() {
        TreeSet<Integer> buckets = new TreeSet<>(List.of(256, 512, 1024, 2048, 4096, 8192));
        for (int step = 1; step <= 64; step++) buckets.add(step * 16_384);
        assertThat(IntStream.rangeClosed(0, Protocol.MAX_BLOCK_BYTES)
                        .filter(length -> Framing.padded(length) != buckets.ceiling(length))
                        .findFirst())
                .isEmpty();
    }

    @Test
    void paddingIsZerosAndNotWhatThePoolLastHeld() {
        Buffers.direct(261).writeBytes("s".repeat(261).getBytes(US_ASCII)).release();
        ByteBuf frame = Framing.encode(new Signal.Credit(300), Set.of());
        assertThat(ByteBufUtil.hexDump(frame)).isEqualTo("07" + "00000002" + "ac02" + "00".repeat(254));
        frame.release();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5, 7, 260, 261, 262, 1000})
    void framesAreFoundHoweverTheBytesArrive(int step) throws SieveException {
        ByteBuf wire = Unpooled.wrappedBuffer(new byte[2 * 261]);
        wire.setByte(0, 12).setInt(1, 3).setBytes(5, "abc".getBytes(US_ASCII)).setByte(261, 6);
        FrameAssembler assembler = new FrameAssembler(Lane.CONTROL, Set.of(), sink);
        while (wire.isReadable()) assembler.feed(wire.readSlice(Math.min(step, wire.readableBytes())));
        assertThat(heard).containsExactly("DATA of 3", "abc", "PING of 0", "");
    }

    @ParameterizedTest
    @CsvSource({
        "0,0c00100001,OTHER",
        "0,0a00040001,OTHER",
        "0,0affffffff,OTHER",
        "0,6300000000,OTHER",
        "64,00100001,INTEGRITY",
        "64,80000000,INTEGRITY"
    })
    void anImpossibleHeaderIsRefusedBeforeMemoryIsTaken(int lane, String header, SieveException.Kind kind) {
        ByteBuf wire = Unpooled.wrappedBuffer(HexFormat.of().parseHex(header));
        assertThatThrownBy(() -> new FrameAssembler(lane, Set.of(), sink).feed(wire))
                .hasFieldOrPropertyWithValue("kind", kind);
        assertThat(heard).isEmpty();
    }
}
