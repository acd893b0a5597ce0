package dev.sieve.edge;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.cli.Served;
import dev.sieve.internal.os.Buffers;
import dev.sieve.rig.Rig;
import dev.sieve.transfer.Sends;
import io.netty.buffer.PooledByteBufAllocator;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A thousand connections that prove nothing neither keep a real client out, nor take the memory that it needs. */
class StrangersTest {
    private static final int STRANGERS = 1000;
    private static final int DRIPS = 12;
    private static final byte[] PLAIN = Rig.randomBytes(1, 100_000);

    /** The start of a handshake record of 16,000 bytes. */
    private static final String TLS = "\26\3\1\76\200";

    @RegisterExtension
    final Rig rig = new Rig();

    private final List<SocketChannel> strangers = new ArrayList<>();

    @Test
    void atTheServer() throws Exception {
        int port = rig.serve();
        Path file = rig.write("a", PLAIN);

        crowd(port, "", "SIEVE\1", TLS, TLS);
        Sends.assertDone(Sends.send(rig, port, "--public", file));
        assertAllStillConnected();

        for (int i = 0; i < 100; i++) connect(port);
        Files.delete(rig.inbox().resolve("a"));
        Sends.assertDone(Sends.send(rig, port, "--public", file));
        assertThat(rig.inbox().resolve("a")).hasBinaryContent(PLAIN);
        Rig.await("the oldest has made way", () -> !isConnected(strangers.get(0)));
    }

    @Test
    void atAnEdgeUnderTls() throws Exception {
        Owner owner = new Owner(rig);
        owner.store("a", PLAIN);
        Path share = owner.grant("alice");
        Served edge = owner.serveEdge("--keys", rig.keystore("server"));

        crowd(edge.port(), "", TLS);

        assertThat(owner.fetch(edge.url() + "/a", share, "--keys", rig.keystore("client")))
                .isEqualTo(PLAIN);
        assertAllStillConnected();
    }

    @Test
    void atAVault() throws Exception {
        Owner owner = new Owner(rig);
        owner.store("a", PLAIN);
        Served vault = owner.serveVault();

        crowd(vault.port(), "", "GET /", "GET / HTTP/1.1\r\nX: ");

        assertThat(rig.own(new Wire(vault.port())).get(vault.root() + "/a").body())
                .isEqualTo(PLAIN);
        assertAllStillConnected();
    }

    /** Connects the strangers. Each says one of the openings and, unless that is empty, goes on a byte at a time. */
    private void crowd(int port, String... openings) throws IOException {
        long pinnedBefore = pinnedBytes();
        List<SocketChannel> trickling = new ArrayList<>();
        for (int i = 0; i < STRANGERS; i++) {
            SocketChannel stranger = connect(port);
            if (stranger.write(ISO_8859_1.encode(openings[i % openings.length])) > 0) trickling.add(stranger);
        }
        for (int drip = 0; drip < DRIPS; drip++) {
            for (SocketChannel stranger : trickling) stranger.write(ISO_8859_1.encode("a"));
        }
        assertThat(pinnedBytes() - pinnedBefore)
                .as("no byte holds on to a buffer of its own")
                .isLessThan(8 << 20);
    }

    private SocketChannel connect(int port) throws IOException {
        SocketChannel stranger =
                rig.own(SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port)));
        stranger.socket().setTcpNoDelay(true);
        stranger.configureBlocking(false);
        strangers.add(stranger);
        return stranger;
    }

    /** Otherwise the client might have found the server empty. */
    private void assertAllStillConnected() {
        assertThat(strangers).hasSize(STRANGERS).allMatch(StrangersTest::isConnected);
    }

    private static boolean isConnected(SocketChannel stranger) {
        try {
            return stranger.read(ByteBuffer.allocate(1)) == 0;
        } catch (IOException reset) {
            return false;
        }
    }

    private static long pinnedBytes() {
        return ((PooledByteBufAllocator) Buffers.POOL).pinnedDirectMemory();
    }
}
