package dev.sieve.internal.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.FuzzTest;
import dev.sieve.SieveException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A link makes the same of a channel's bytes whether they come at once, or in pieces that are read in place. */
class FramesFuzzTest extends FuzzTest {
    private static final int PLAIN = Lane.of(false, 0);

    @Override
    protected List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>(latin1(("\0\0\0\2ab" + "t".repeat(Protocol.MAC_BYTES)).repeat(2)));
        for (Message message : Samples.messages()) {
            ByteArrayOutputStream frames = new ByteArrayOutputStream();
            frames.writeBytes(Samples.frame(new Request.Put("", false, false)));
            frames.writeBytes(Samples.frame(message));
            seeds.add(frames.toByteArray());
        }
        return seeds;
    }

    @Override
    protected boolean check(byte[] input) {
        List<String> messages = hear(input, Integer.MAX_VALUE);
        assertThat(hear(input, pieceBytes(input))).isEqualTo(messages);
        for (int lane : new int[] {Lane.CONTROL, PLAIN})
            assertThat(assemble(lane, input)).isEqualTo(cut(lane, input));
        return messages.size() > 1;
    }

    /** Returns the messages that a server hears, and then why it stopped. */
    private static List<String> hear(byte[] input, int pieceBytes) {
        Link link = new Link(
                LinkPair.settings(Role.SERVER, 0),
                new Greeting.Welcome(1, Samples.FEATURES, new byte[0], SessionSecret.generate(), "", 0));
        Inlet inlet = link.attach(Lane.CONTROL, LinkPair.NOWHERE, new byte[0]);
        link.openWindow();
        for (ByteBuf rest = Unpooled.wrappedBuffer(input); rest.isReadable(); ) {
            inlet.feed(rest.readSlice(Math.min(pieceBytes, rest.readableBytes())));
        }
        inlet.closed();
        List<String> heard = new ArrayList<>();
        try {
            while (true) heard.add(HexFormat.of().formatHex(Samples.bare(link.poll())));
        } catch (SieveException end) {
            heard.add(end.getMessage());
            link.close(end);
            return heard;
        }
    }

    private static List<String> assemble(int lane, byte[] input) {
        List<String> frames = new ArrayList<>();
        FrameAssembler assembler = new FrameAssembler(lane, Set.of(), new FrameAssembler.Sink() {
            @Override
            public void onHeader(int from, FrameType type, int length) {}

            @Override
            public void onFrame(int from, FrameType type, ByteBuf frame) {
                frames.add(ByteBufUtil.hexDump(frame));
                frame.release();
            }
        });
        try {
            int pieceBytes = pieceBytes(input);
            for (ByteBuf rest = Unpooled.wrappedBuffer(input); rest.isReadable(); ) {
                int bytes = Math.min(pieceBytes, rest.readableBytes());
                ByteBuf gap = assembler.gap();
                if (gap == null) {
                    assembler.feed(rest.readSlice(bytes));
                } else {
                    int filled = gap.writeBytes(rest, Math.min(bytes, gap.writableBytes()))
                            .readableBytes();
                    gap.release();
                    assembler.filled(filled);
                }
            }
        } catch (SieveException refused) {
            // The frames before it stand.
        }
        assembler.discard();
        return frames;
    }

    /** The obvious way, with all the bytes at hand. */
    private static List<String> cut(int lane, byte[] input) {
        boolean secure = Lane.isSecure(lane);
        List<String> frames = new ArrayList<>();
        for (ByteBuf in = Unpooled.wrappedBuffer(input); in.readableBytes() >= Framing.SECURE_HEADER_BYTES; ) {
            int type = secure ? in.readByte() : 1;
            long length = in.readUnsignedInt() + (secure ? 0 : Protocol.MAC_BYTES);
            if (Stream.of(FrameType.values()).noneMatch(known -> known.code() == type) || length > in.readableBytes())
                break;
            int span = secure ? Framing.padded((int) length) : (int) length;
            if (span > in.readableBytes()) break;
            frames.add(ByteBufUtil.hexDump(in.readSlice(span), 0, (int) length));
        }
        return frames;
    }
}
