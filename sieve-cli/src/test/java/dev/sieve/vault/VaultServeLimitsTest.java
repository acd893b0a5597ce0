package dev.sieve.vault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.SieveException;
import dev.sieve.edge.Wire;
import dev.sieve.http.internal.server.HttpServer;
import dev.sieve.http.internal.server.Limits;
import dev.sieve.http.internal.server.Reply;
import dev.sieve.http.internal.server.Request;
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
import java.util.concurrent.CopyOnWriteArrayList;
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
    void oneConnectionTooManyIsToldWhileAllAreAtWork() throws Exception {
        int port = serve(Endless::unlessRoot, new Limits(1, 1, LONG, LONG, LONG, LONG));
        try (Wire first = paused(port)) {
            assertBusy(rig.own(new Wire(port)));
        }
        awaitServed(port);
    }

    @Test
    void oneConnectionTooManyTakesThePlaceOfAPausedPlayer() throws Exception {
        int port = serve(Endless::unlessRoot, new Limits(1, 1, LONG, LONG, SHORT, LONG));
        paused(port);
        awaitServed(port);
    }

    @Test
    void pausedPlayersMakeWayOnlyForThoseWhoWait() throws Exception {
        List<Endless> films = new CopyOnWriteArrayList<>();
        Site site = request -> {
            Endless film = new Endless();
            films.add(film);
            return Reply.whole(film);
        };
        int port = serve(site, new Limits(9, 3, LONG, LONG, SHORT, LONG));
        for (int i = 0; i < 5; i++) paused(port);
        Rig.await(
                "two are dropped",
                () -> films.stream().filter(film -> film.closed).count() >= 2);
        assertThat(films).filteredOn(film -> !film.closed).hasSize(3);
    }

    @Test
    void aRequestWhoseTurnDoesNotComeIsTold() throws Exception {
        int port = serve(Endless::unlessRoot, new Limits(9, 1, LONG, SHORT, LONG, LONG));
        try (Wire first = paused(port)) {
            assertBusy(rig.own(new Wire(port)));
        }
        awaitServed(port);
    }

    @Test
    void aClientThatLeavesTheQueueLeavesItsPlace() throws Exception {
        int port = serve(Endless::unlessRoot, new Limits(2, 1, LONG, LONG, LONG, LONG));
        try (Wire first = paused(port);
                Wire impatient = new Wire(port)) {
            impatient.ask("GET", "/endless");
        }
        awaitServed(port);
    }

    @Test
    void aTargetInAbsoluteFormIsAcceptedAndOverridesTheHostHeader() throws IOException {
        Site site = request -> Reply.message(200, request.host() + " " + request.path() + " " + request.parameter("q"));
        Wire wire = rig.own(new Wire(serve(site, Limits.DEFAULT)));
        assertThat(wire.get("http://a.test:80/b%20c?q=d").text()).isEqualTo("a.test:80 /b c d\n");
        assertThat(wire.get("HTTPS://[::1]?q=d").text()).isEqualTo("[::1] / d\n");
        assertThat(wire.get("http://a.test").text()).isEqualTo("a.test / \n");
        assertThat(wire.get("//a.test/b").text()).isEqualTo("localhost //a.test/b \n");
    }

    @Test
    void aMissingRepeatedOrInvalidHostIsABadRequest() throws IOException {
        int port = serve(ECHO, Limits.DEFAULT);
        for (String request : List.of(
                "GET / HTTP/1.1",
                "GET http://a/ HTTP/1.1",
                "GET / HTTP/1.1\r\nHost: a\r\nhost: a",
                "GET / HTTP/1.0\r\nHost: a\r\nHost: b",
                "GET / HTTP/1.1\r\nHost: a b",
                "GET http://user@a/ HTTP/1.1\r\nHost: a",
                "GET http:///b HTTP/1.1\r\nHost: a")) {
            Wire wire = rig.own(new Wire(port));
            wire.send(request + "\r\n\r\n");
            assertThat(wire.answer().status()).as(request).isEqualTo(400);
        }
    }

    /** Returns a connection whose reply has begun, and which takes no more of it. */
    private Wire paused(int port) throws IOException {
        Wire wire = rig.own(new Wire(port));
        wire.ask("GET", "/endless");
        assertThat(wire.head().status()).isEqualTo(200);
        return wire;
    }

    private static void assertBusy(Wire wire) throws IOException {
        Wire.Answer answer = wire.get("/");
        assertThat(answer.status()).isEqualTo(503);
        assertThat(answer.headers()).containsKey("Retry-After");
        assertThat(wire.isHungUp()).isTrue();
    }

    /** Returns a connection that has had an answer, which takes room and a request that comes within the limit. */
    private Wire awaitServed(int port) throws Exception {
        AtomicReference<Wire> next = new AtomicReference<>();
        Rig.await("a connection is served", () -> {
            next.set(rig.own(new Wire(port)));
            try {
                return next.get().get("/").status() == 200;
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
        wire.send("GET /1@HEAD /2@GET /3@".replace("@", " HTTP/1.1\r\nHost: a\r\n\r\n"));
        assertThat(wire.answer().text()).isEqualTo("/1\n");
        assertThat(wire.head().status()).isEqualTo(200);
        assertThat(wire.answer().text()).isEqualTo("/3\n");
        wire.send("GET / HTTP/1.1\r\nHost: a\r\n\r\n".repeat(20));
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

        static Reply unlessRoot(Request request) throws IOException {
            return request.path().equals("/") ? ECHO.answer(request) : Reply.whole(new Endless());
        }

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
