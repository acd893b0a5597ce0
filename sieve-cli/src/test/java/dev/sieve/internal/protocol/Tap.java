package dev.sieve.internal.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sieve.rig.Relay;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** An eavesdropper for a {@link Relay}: it records every byte before it passes it on. */
public final class Tap implements Relay.Pump {
    static final int JOIN_BYTES = Handshake.PLAIN_JOIN_BYTES;
    private static final int INDEX_AT = PlainJoin.OPENING_BYTES - PlainJoin.NONCE_BYTES - 1;

    private final Map<Relay.Flow, ByteArrayOutputStream> flows = new ConcurrentHashMap<>();
    private final Relay.Pump inner;

    public Tap() {
        this(Relay.UNTOUCHED);
    }

    /** Records what another pump reads. */
    public Tap(Relay.Pump inner) {
        this.inner = inner;
    }

    @Override
    public void run(Relay.Flow flow, DataInputStream from, OutputStream to) throws IOException {
        ByteArrayOutputStream recording = new ByteArrayOutputStream();
        flows.put(flow, recording);
        InputStream recorded = new InputStream() {
            @Override
            public int read() throws IOException {
                int value = from.read();
                if (value >= 0) recording.write(value);
                return value;
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                int count = from.read(into, offset, length);
                if (count > 0) recording.write(into, offset, count);
                return count;
            }
        };
        inner.run(flow, new DataInputStream(recorded), to);
    }

    /** Returns those of the words that any connection carried, in either direction. */
    public List<String> found(String... words) {
        List<String> wire =
                flows.values().stream().map(bytes -> bytes.toString(ISO_8859_1)).toList();
        return Stream.of(words)
                .filter(word -> wire.stream().anyMatch(each -> each.contains(word)))
                .toList();
    }

    public List<byte[]> recordings(boolean secure, boolean toServer) {
        return flows.entrySet().stream()
                .filter(flow ->
                        flow.getKey().secure() == secure && flow.getKey().toServer() == toServer)
                .map(flow -> flow.getValue().toByteArray())
                .toList();
    }

    /** Returns the text that each plain channel carried, by the index with which it joined. */
    public List<String> clearText() throws IOException {
        Map<Byte, String> channels = new TreeMap<>();
        for (byte[] recording : recordings(false, true)) {
            StringBuilder text = new StringBuilder();
            for (byte[] frame : framesOf(recording)) {
                text.append(
                        new String(frame, Integer.BYTES, ByteBuffer.wrap(frame).getInt(), ISO_8859_1));
            }
            channels.put(recording[INDEX_AT], text.toString());
        }
        return List.copyOf(channels.values());
    }

    public static List<byte[]> framesOf(byte[] recording) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(recording));
        in.skipNBytes(JOIN_BYTES);
        List<byte[]> frames = new ArrayList<>();
        while (in.available() > 0) {
            in.mark(Integer.BYTES);
            boolean keepAlive = in.readInt() == -1;
            in.reset();
            if (keepAlive) in.skipNBytes(Integer.BYTES + Protocol.MAC_BYTES);
            else frames.add(readFrame(in));
        }
        return frames;
    }

    /** Reads a whole plain frame: length, payload and tag. */
    static byte[] readFrame(DataInputStream in) throws IOException {
        int length = in.readInt();
        byte[] frame = ByteBuffer.allocate(Integer.BYTES + length + Protocol.MAC_BYTES)
                .putInt(length)
                .array();
        in.readFully(frame, Integer.BYTES, length + Protocol.MAC_BYTES);
        return frame;
    }
}
