package dev.sieve.monitor;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.github.luben.zstd.Zstd;
import dev.sieve.internal.protocol.Handshake;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.protocol.ViewFrame;
import dev.sieve.internal.protocol.ViewFrame.Event;
import dev.sieve.internal.protocol.ViewFrame.Kind;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** Short plain channels for the fuzz tests. A monitor has no key, so the proofs and MACs are zeros. */
final class FrameSeeds {
    private FrameSeeds() {}

    /** Returns what a client writes before its first frame. */
    static byte[] greeting() {
        return Arrays.copyOf("SIEVE\1".getBytes(US_ASCII), Handshake.PLAIN_JOIN_BYTES);
    }

    /** Returns the frames of one document each. */
    static List<byte[]> documents() {
        return List.of(
                frames("../../a.csv", "id,ssn\n1,[secret]\n", "2,\"[secret]\"\n"),
                frames("a.json", "{\"id\": [1,\n", "{\"ssn\": 2}]}"),
                frames("a.xml", "<a ssn='[secret]'>\n<!-- b -->", "</a>"),
                frames("", "pay with 4111 1111", " 1111 1111\n" + "and so on ".repeat(20)));
    }

    private static byte[] frames(String name, String first, String last) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.writeBytes(frame(0, List.of(new Event(Kind.BEGIN, 1, name, 0), text(first)), first));
        out.writeBytes(new byte[Integer.BYTES + Protocol.MAC_BYTES]);
        out.writeBytes(frame(1, List.of(text(last), new Event(Kind.END, 1)), last));
        return out.toByteArray();
    }

    private static Event text(String text) {
        return new Event(Kind.TEXT, 1, "", text.length());
    }

    private static byte[] frame(long block, List<Event> events, String text) {
        byte[] plain = text.getBytes(US_ASCII);
        byte[] compressed = Zstd.compress(plain);
        ByteBuf payload = new ViewFrame(
                        block, plain.length, events, new int[] {ViewFrame.piece(0, plain.length, false)})
                .startPayload();
        byte[] bytes = ByteBufUtil.getBytes(payload.writeBytes(compressed.length < plain.length ? compressed : plain));
        payload.release();
        return ByteBuffer.allocate(Integer.BYTES + bytes.length + Protocol.MAC_BYTES)
                .putInt(bytes.length)
                .put(bytes)
                .array();
    }
}
