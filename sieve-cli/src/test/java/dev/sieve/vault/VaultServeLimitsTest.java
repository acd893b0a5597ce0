package dev.sieve.vault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.SieveException;
import dev.sieve.edge.Wire;
import dev.sieve.http.internal.server.HttpServer;
import dev.sieve.http.internal.server.Limits;
import dev.sieve.http.internal.server.Reply;
import dev.sieve.http.internal.server.Site;
import dev.sieve.internal.store.RangeReader;
import dev.sieve.rig.Rig;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What clients can hold of the HTTP server that the vault and the edge share. */
class VaultServeLimitsTest {
    private static final Site ECHO = request -> Reply.message(200, request.path());
    private static final Duration SHORT = Duration.ofMillis(200);
    private static final Duration LONG = Duration.ofHours(1);

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void aThousandConnectionsAreServedAtOnce() throws IOException {
        int port = serve(ECHO, Limits.DEFAULT);
        List<Wire> wires = new ArrayList<>();
        for (int i = 0; i < 1000; i++) wires.add(rig.own(new Wire(port)));
        for (int i = 0; i < 1000; i++) wires.get(i).ask("GET", "/" + i);
        for (int i = 0; i < 1000; i++) assertThat(wires.get(i).answer().text()).isEqualTo("/" + i + "\n");
    }

    @Test
    void oneConnectionTooManyTakesThePlaceOfTheLongestIdle() throws Exception {
        int port = serve(ECHO, new Limits(1, LONG, LONG));
        Wire idle = rig.own(new Wire(port));
        assertThat(idle.get("/").status()).isEqualTo(200);
        awaitServed(port);
        assertThat(idle.isHungUp()).isTrue();
    }

    @Test
    void oneConnectionTooManyIsClosedWhileAllAreAtWork() throws Exception {
        int port = serve(
                request -> request.path().equals("/") ? ECHO.answer(request) : Reply.whole(new Endless()),
                new Limits(1, LONG, LONG));
        try (Wire first = new Wire(port)) {
            first.ask("GET", "/endless");
            assertThat(first.head().status()).isEqualTo(200);
            assertThat(rig.own(new Wire(port)).isHungUp()).isTrue();
        }
        awaitServed(port);
    }

    /** Returns a connection that has had an answer, which takes room and a request that comes within the limit. */
    private Wire awaitServed(int port) throws Exception {
        AtomicReference<Wire> next = new AtomicReference<>();
        Rig.await("a connection is served", () -> {
            next.set(rig.own(new Wire(port)));
            try {
                assertThat(next.get().get("/").status()).isEqualTo(200);
                return true;
            } catch (IOException dropped) {
                return false;
            }
        });
        return next.get();
    }

    @Test
    void requestsThatWaitForTheStoreHoldUpNobodyElse() throws Exception {
        Semaphore disk = new Semaphore(0);
        Site site = request -> {
            if (request.path().equals("/slow")) disk.acquireUninterruptibly();
            return ECHO.answer(request);
        };
        int port = serve(site, Limits.DEFAULT);
        List<Wire> waiting = new ArrayList<>();
        for (int i = 0; i < 100; i++) waiting.add(rig.own(new Wire(port)));
        for (Wire wire : waiting) wire.ask("GET", "/slow");
        Rig.await("all of them wait", () -> disk.getQueueLength() == 100);
        assertThat(rig.own(new Wire(port)).get("/fast").status()).isEqualTo(200);
        disk.release(100);
        for (Wire wire : waiting) assertThat(wire.answer().status()).isEqualTo(200);
    }

    @Test
    void aClientThatTakesNothingStopsTheReadingAndIsDropped() throws Exception {
        Endless content = new Endless();
        Wire wire = rig.own(new Wire(serve(request -> Reply.whole(content), new Limits(9, LONG, SHORT))));
        wire.ask("GET", "/");
        Rig.await("the server gives up", () -> content.closed);
        assertThat(content.readBytes.get()).as("no more than sockets hold").isBetween(1L, 32L << 20);
    }

    @Test
    void hangingUpEndsTheWork() throws Exception {
        Endless content = new Endless();
        try (Wire wire = new Wire(serve(request -> Reply.whole(content), new Limits(9, LONG, LONG)))) {
            wire.ask("GET", "/");
            assertThat(wire.head().headers()).containsEntry("Content-Length", Long.toString(1L << 50));
        }
        Rig.await("the content is closed", () -> content.closed);
    }

    @Test
    void aRequestThatNeverEndsAndAnIdleConnectionAreDropped() throws Exception {
        int port = serve(ECHO, new Limits(9, SHORT, LONG));
        Wire unfinished = rig.own(new Wire(port));
        unfinished.send("GET / HTTP/1.1\r\nX: ");
        Wire idle = awaitServed(port);

        assertThat(unfinished.isHungUp()).isTrue();
        assertThat(idle.isHungUp()).isTrue();
    }

    @Test
    void aBadRequestIsNamedAndEndsItsConnection() throws IOException {
        int port = serve(ECHO, Limits.DEFAULT);
        String smuggled = "GET /next HTTP/1.1\r\n\r\n";
        for (Map.Entry<String, Integer> bad : Map.of(
                        "GET /" + "a".repeat(17_000) + " HTTP/1.1\r\n\r\n",
                        414,
                        "GET / HTTP/1.1\r\nX: " + "a".repeat(17_000) + "\r\n\r\n",
                        431,
                        "GET / HTTP/1.1\r\n" + "a:\r\n".repeat(101) + "\r\n",
                        431,
                        "what is this\r\n\r\n",
                        400,
                        "GET * HTTP/1.1\r\n\r\n",
                        400,
                        "PUT / HTTP/1.1\r\n\r\n" + smuggled,
                        405,
                        "GET / HTTP/1.1\r\nContent-Length: 1\r\n\r\nx" + smuggled,
                        400,
                        "GET / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n" + smuggled,
                        400)
                .entrySet()) {
            Wire wire = rig.own(new Wire(port));
            wire.send(bad.getKey());
            assertThat(wire.answer().status()).isEqualTo(bad.getValue());
            assertThat(wire.isHungUp()).isTrue();
        }
        assertThat(rig.notes).isEmpty();
    }

    @Test
    void pipelinedRequestsAreAnsweredInOrderUpToALimit() throws IOException {
        Wire wire = rig.own(new Wire(serve(ECHO, Limits.DEFAULT)));
        wire.send("GET /1 HTTP/1.1\r\n\r\nHEAD /2 HTTP/1.1\r\n\r\nGET /3 HTTP/1.1\r\n\r\n");
        assertThat(wire.answer().text()).isEqualTo("/1\n");
        assertThat(wire.head().status()).isEqualTo(200);
        assertThat(wire.answer().text()).isEqualTo("/3\n");
        wire.send("GET / HTTP/1.1\r\n\r\n".repeat(20));
        assertThat(wire.isHungUp()).isTrue();
    }

    @Test
    void aLostStoreIsA503WhoseCauseOnlyTheLogHas() throws IOException {
        Site lost = request -> {
            throw new SieveException(SieveException.Kind.STORAGE, "db.test is down");
        };
        Wire.Answer answer = rig.own(new Wire(serve(lost, Limits.DEFAULT))).get("/a");
        assertThat(answer.status()).isEqualTo(503);
        assertThat(answer.text()).doesNotContain("db.test");
        assertThat(rig.notes).containsExactly("/a: db.test is down");
    }

    private int serve(Site site, Limits limits) throws IOException {
        InetSocketAddress loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        return rig.own(new HttpServer(loopback, null, site, limits, rig.notes::add))
                .port();
    }

    private static final class Endless implements RangeReader {
        final AtomicLong readBytes = new AtomicLong();
        volatile boolean closed;

        @Override
        public long size() {
            return 1L << 50;
        }

        @Override
        public ReadableByteChannel read(long position, long length) {
            return Channels.newChannel(new InputStream() {
                @Override
                public int read() {
                    return 0;
                }

                @Override
                public int read(byte[] into, int offset, int bytes) throws IOException {
                    if (readBytes.addAndGet(bytes) > 64 << 20) throw new IOException("nothing holds the server back");
                    return bytes;
                }
            });
        }

        @Override
        public void close() {
            closed = true;
        }
    }
}
