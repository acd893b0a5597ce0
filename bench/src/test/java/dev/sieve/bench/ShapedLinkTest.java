package dev.sieve.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.junit.jupiter.api.Test;

class ShapedLinkTest {
    private static final long MILLISECOND = 1_000_000;

    @Test
    void sendersQueueForOneRate() {
        TokenBucket bucket = new TokenBucket(100, 0);
        assertThat(bucket.reserve(1_000_000, 0)).isEqualTo(80 * MILLISECOND);
        assertThat(bucket.reserve(500_000, 0)).isEqualTo(120 * MILLISECOND);
    }

    @Test
    void anIdleLinkSavesUpNoMoreThanABurst() {
        TokenBucket bucket = new TokenBucket(100, 0);
        assertThat(bucket.reserve(1_000_000, 5000 * MILLISECOND))
                .isEqualTo(5080 * MILLISECOND - TokenBucket.BURST_NANOS);
    }

    /** Only a lower bound on the time, which no load can break. */
    @Test
    void twoConnectionsShareTheLink() throws IOException {
        byte[] text = Texts.prose(50_000);
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket server = new ServerSocket(0, 2, loopback);
                ShapedLink link = new ShapedLink(server.getLocalPort(), 8);
                Socket one = new Socket(loopback, link.port());
                Socket other = new Socket(loopback, link.port());
                Socket first = server.accept();
                Socket second = server.accept()) {
            long start = System.nanoTime();
            one.getOutputStream().write(text);
            other.getOutputStream().write(text);
            assertThat(first.getInputStream().readNBytes(text.length)).isEqualTo(text);
            assertThat(second.getInputStream().readNBytes(text.length)).isEqualTo(text);
            assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(100 * MILLISECOND - TokenBucket.BURST_NANOS);
        }
    }
}
