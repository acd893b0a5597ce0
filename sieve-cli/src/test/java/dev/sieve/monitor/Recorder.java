package dev.sieve.monitor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sieve.internal.protocol.Handshake;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.rig.Relay;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps what clients write on plain channels. */
final class Recorder implements Relay.Pump {
    private static final int CHANNEL_AT = 22;

    private final Map<Integer, ByteArrayOutputStream> streams = new ConcurrentHashMap<>();

    @Override
    public void run(Relay.Flow flow, DataInputStream from, OutputStream to) throws IOException {
        ByteArrayOutputStream kept = new ByteArrayOutputStream();
        if (!flow.secure() && flow.toServer()) streams.put(flow.connection(), kept);
        byte[] buffer = new byte[64 * 1024];
        for (int read = from.read(buffer); read >= 0; read = from.read(buffer)) {
            if (!flow.secure()) kept.write(buffer, 0, read);
            to.write(buffer, 0, read);
        }
    }

    /** Returns each connection's bytes. */
    List<byte[]> streams() {
        return streams.values().stream().map(ByteArrayOutputStream::toByteArray).toList();
    }

    String text() {
        return String.join(
                "",
                streams().stream().map(bytes -> new String(bytes, ISO_8859_1)).toList());
    }

    /** Returns the payloads of one session by channel, without the empty ones. */
    Map<Integer, List<byte[]>> payloads() {
        Map<Integer, List<byte[]>> channels = new TreeMap<>();
        for (byte[] stream : streams()) {
            List<byte[]> payloads = new ArrayList<>();
            ByteBuffer in = ByteBuffer.wrap(stream).position(Handshake.PLAIN_JOIN_BYTES);
            while (in.hasRemaining()) {
                byte[] payload = new byte[Math.max(0, in.getInt())];
                in.get(payload).get(new byte[Protocol.MAC_BYTES]);
                if (payload.length > 0) payloads.add(payload);
            }
            if (!payloads.isEmpty()) channels.put((int) stream[CHANNEL_AT], payloads);
        }
        return channels;
    }
}
