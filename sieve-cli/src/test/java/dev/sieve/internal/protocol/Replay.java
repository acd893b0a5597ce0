package dev.sieve.internal.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.rig.Rig;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Plays the client's side of a recorded session, and checks the server's. It is written from docs/protocol.md with the
 * JDK alone, so that a change to Sieve's own framing, proofs or tags cannot carry it along.
 */
final class Replay {
    private static final HexFormat HEX = HexFormat.of();
    private static final int FIRST_PLAIN_LANE = 64;
    private static final List<String> TYPES =
            List.of("HELLO WELCOME JOIN JOINED ABORT PING CREDIT PUT GET OFFER BLOCK DATA REPORT ANSWERS RESULTS DONE"
                    .split(" ", -1));

    private final Rig rig;
    private final int port;
    private final Map<Integer, Socket> lanes = new HashMap<>();
    private final Map<Integer, byte[]> transcripts = new HashMap<>();
    private final Map<String, Long> plainFrames = new HashMap<>();
    private final Map<String, Long> blocks = new HashMap<>();
    private final byte[] sessionId = new byte[16];
    private final byte[] secret = new byte[32];
    private boolean gmac;

    Replay(Rig rig, int port) {
        this.rig = rig;
        this.port = port;
    }

    /** Plays one line: the writer, the lane, the type of frame and its body in hex. */
    void play(String line) throws IOException, GeneralSecurityException {
        String[] words = (line + " ").split(" ", -1);
        String writer = words[0];
        int lane = Integer.parseInt(words[1]);
        String type = words[2];
        byte[] body = HEX.parseHex(words[3]);
        if (type.equals("BLOCK")) blocks.merge(writer, 1L, Long::sum);
        if (lane >= FIRST_PLAIN_LANE && type.equals("JOIN")) joinPlain(lane);
        else if (lane >= FIRST_PLAIN_LANE) plain(writer, lane, body);
        else if (writer.equals("client")) send(lane, type, body);
        else expect(lane, type, body);
    }

    private void send(int lane, String type, byte[] body) throws IOException, GeneralSecurityException {
        if (!lanes.containsKey(lane)) adopt(lane, Peers.dial(rig, "client", port));
        if (type.equals("JOIN")) System.arraycopy(sessionId, 0, body, 0, sessionId.length);
        ByteBuffer frame = ByteBuffer.allocate(5 + bucket(body.length));
        write(
                lane,
                frame.put((byte) (TYPES.indexOf(type) + 1))
                        .putInt(body.length)
                        .put(body)
                        .array());
    }

    private void expect(int lane, String type, byte[] recorded) throws IOException {
        DataInputStream in = new DataInputStream(lanes.get(lane).getInputStream());
        String arrived;
        byte[] body;
        do {
            arrived = TYPES.get(in.readByte() - 1);
            int length = in.readInt();
            body = Arrays.copyOf(in.readNBytes(bucket(length)), length);
        } while (!arrived.equals(type) && (arrived.equals("PING") || arrived.equals("CREDIT")));
        assertThat(arrived).as("with %s", new String(body, ISO_8859_1)).isEqualTo(type);
        if (type.equals("WELCOME")) welcome(body, recorded);
        else if (!type.equals("CREDIT"))
            assertThat(HEX.formatHex(body)).as(type).isEqualTo(HEX.formatHex(recorded));
    }

    private void welcome(byte[] body, byte[] recorded) {
        assertThat(body).hasSameSizeAs(recorded).startsWith(recorded[0]);
        gmac = (body[1] & 2) != 0;
        ByteBuffer.wrap(body).position(2).get(sessionId).get(secret);
    }

    private void joinPlain(int lane) throws IOException, GeneralSecurityException {
        adopt(lane, rig.own(new Socket(InetAddress.getLoopbackAddress(), port)));
        ByteBuffer transcript =
                ByteBuffer.allocate(55).put("SIEVE\1".getBytes(US_ASCII)).put(sessionId);
        transcript.put((byte) (lane - FIRST_PLAIN_LANE)).put(Rig.randomBytes(lane, 16));
        write(lane, Arrays.copyOf(transcript.array(), transcript.position()));
        byte[] whole = transcript.put(read(lane, 16)).array();
        transcripts.put(lane, whole);
        write(lane, hmac(key(new byte[32], "sieve/1 join client"), whole));
        assertThat(read(lane, 32)).isEqualTo(hmac(key(new byte[32], "sieve/1 join server"), whole));
    }

    private void plain(String writer, int lane, byte[] payload) throws IOException, GeneralSecurityException {
        long count = plainFrames.merge(writer + lane, 1L, Long::sum) - 1;
        byte[] nonce = ByteBuffer.allocate(12).putLong(4, count).array();
        byte[] key = key(transcripts.get(lane), (gmac ? "sieve/1 gmac " : "sieve/1 poly1305 ") + writer);
        Cipher aead = Cipher.getInstance(gmac ? "AES/GCM/NoPadding" : "ChaCha20-Poly1305");
        aead.init(
                Cipher.ENCRYPT_MODE,
                new SecretKeySpec(key, gmac ? "AES" : "ChaCha20"),
                gmac ? new GCMParameterSpec(128, nonce) : new IvParameterSpec(nonce));
        ByteBuffer frame = ByteBuffer.allocate(4 + payload.length + 16)
                .putInt(payload.length)
                .put(payload);
        aead.updateAAD(ByteBuffer.allocate(8).putLong(0, blocks.get(writer) - 1));
        aead.updateAAD(frame.array(), 0, frame.position());
        frame.put(aead.doFinal());
        if (writer.equals("client")) write(lane, frame.array());
        else assertThat(read(lane, frame.capacity())).isEqualTo(frame.array());
    }

    private void adopt(int lane, Socket socket) throws IOException {
        socket.setSoTimeout(60_000);
        socket.setTcpNoDelay(true);
        lanes.put(lane, socket);
    }

    private void write(int lane, byte[] bytes) throws IOException {
        lanes.get(lane).getOutputStream().write(bytes);
    }

    private byte[] read(int lane, int bytes) throws IOException {
        return lanes.get(lane).getInputStream().readNBytes(bytes);
    }

    /** One block of HKDF (RFC 5869), in which no salt is the same as 32 zeros. */
    private byte[] key(byte[] salt, String label) throws GeneralSecurityException {
        return hmac(hmac(salt, secret), (label + "\1").getBytes(US_ASCII));
    }

    private static byte[] hmac(byte[] key, byte[] message) throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, "HmacSHA256"));
        return mac.doFinal(message);
    }

    private static int bucket(int length) {
        int bucket = 256;
        while (bucket < length) bucket += Math.min(bucket, 16 * 1024);
        return bucket;
    }
}
