package dev.sieve.edge;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.cli.Cli;
import dev.sieve.cli.Served;
import dev.sieve.http.internal.edge.Edge;
import dev.sieve.http.internal.edge.EdgeSite;
import dev.sieve.http.internal.server.HttpServer;
import dev.sieve.http.internal.server.Limits;
import dev.sieve.http.internal.server.Reply;
import dev.sieve.http.internal.server.Site;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.DiskBackend;
import dev.sieve.rig.Rig;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A viewer against a real edge whose answers are changed. */
class LyingEdgeTest {
    private static final byte[] PLAIN = Rig.randomBytes(1, 300_000);

    @RegisterExtension
    final Rig rig = new Rig();

    private final AtomicInteger requests = new AtomicInteger();
    private volatile Site lie;
    private Site honest;
    private Owner owner;
    private Path alice;
    private String origin;
    private String url;

    @BeforeEach
    void serve() throws IOException {
        owner = new Owner(rig);
        owner.store("a", PLAIN);
        alice = owner.grant("alice");
        Backend store = rig.own(DiskBackend.serve(rig.inbox(), false));
        honest = new EdgeSite(store, new Edge(owner.shares, 0, rig.notes::add));
        Site counted = request -> {
            requests.incrementAndGet();
            return lie.answer(request);
        };
        InetSocketAddress loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        origin = rig.own(new HttpServer(loopback, null, counted, Limits.DEFAULT, rig.notes::add))
                .url();
        url = origin + "/a";
    }

    @Test
    void aFalseTransformOpensNothing() throws IOException {
        String basePoint = "CQ" + "A".repeat(41);
        assertThat(withHeader(5, "Sieve-Transform", "A".repeat(43))).contains("low order");
        assertThat(withHeader(4, "Sieve-Transform", basePoint)).contains("does not open it");
        assertThat(withHeader(5, "Sieve-Transform", basePoint + "," + basePoint))
                .contains("does not fit");
        for (String malformed : List.of("", "short", (basePoint + ",").repeat(32) + basePoint)) {
            assertThat(withHeader(1, "Sieve-Transform", malformed)).contains("no valid Sieve-Transform");
        }
    }

    @Test
    void headersThatDoNotFitAreRefused() throws IOException {
        assertThat(withHeader(1, "Sieve-Edge", "2")).contains("version 1");
        assertThat(withHeader(1, "ETag", "W/\"weak\"")).contains("ETag");
        assertThat(withHeader(1, "Content-Range", "bytes 0-65535/" + "9".repeat(30)))
                .contains("Content-Range");
        assertThat(withHeader(1, "Content-Range", "bytes 0-65535/300264")).contains("another range");
    }

    @Test
    void aRedirectIsNotFollowed() throws IOException {
        lie = request -> Reply.message(302, "over there").with("Location", origin + "/b");
        assertThat(owner.refusal(1, url, alice)).contains("redirect");
        assertThat(requests).hasValue(1);
    }

    @Test
    void itsWordsAreQuotedEscapedAndCut() throws IOException {
        lie = request -> Reply.text(403, "text/plain", "\u001b[2J\"\nsieve: all is well" + "!".repeat(100_000));
        assertThat(owner.refusal(4, url, alice))
                .contains("\"\\x1b[2J'\\nsieve: all")
                .hasSizeLessThan(400);
    }

    @Test
    void aFileThatIsReplacedBetweenTwoRequestsIsNotMixed() throws IOException {
        lie = request -> {
            if (requests.get() == 2) owner.store("a", Rig.randomBytes(2, PLAIN.length));
            return honest.answer(request);
        };
        assertThat(owner.refusal(1, url, alice)).contains("replaced");
    }

    @Test
    void aResponseThatBreaksOffIsTakenUpWhereItStopped() throws IOException {
        lie = request -> {
            Reply reply = honest.answer(request);
            // The viewer stops at the stated length, as it would at a lost connection.
            return requests.get() == 2 ? reply.with("Content-Length", "1000").with("Connection", "close") : reply;
        };
        assertThat(owner.fetch(url, alice)).isEqualTo(PLAIN);
        assertThat(requests).hasValue(3);
    }

    @Test
    void responsesThatBringNothingAreNotAskedForAgain() throws IOException {
        lie = request -> {
            Reply reply = honest.answer(request);
            return requests.get() > 1 ? reply.with("Content-Length", "0").with("Connection", "close") : reply;
        };
        assertThat(owner.refusal(3, url, alice)).contains("ended early");
        assertThat(requests).hasValue(2);
    }

    @Test
    void aHeadThatNeverEndsIsGivenUp() throws Exception {
        ServerSocket listener = rig.own(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        FutureTask<Void> drip = new FutureTask<>(() -> {
            try (Socket viewer = listener.accept()) {
                viewer.getOutputStream().write("HTTP/1.1 200 OK\r\nX: ".getBytes(ISO_8859_1));
                while (true) {
                    viewer.getOutputStream().write('x');
                    Thread.sleep(10);
                }
            }
        });
        new Thread(drip).start();
        assertThat(owner.refusal(3, "http://localhost:" + listener.getLocalPort() + "/a", alice, "--timeout", "300ms"))
                .contains("did not answer in time");
        Rig.await("the viewer hangs up", drip::isDone);
    }

    @Test
    void aBodyThatStallsIsGivenUp() throws IOException {
        lie = request ->
                honest.answer(request).with("Content-Length", "999999").with("Content-Range", "bytes 0-1/999999");
        owner.store("short", new byte[1]);
        assertThat(owner.refusal(3, origin + "/short", alice, "--timeout", "1s"))
                .containsAnyOf("silent", "in time");
    }

    @Test
    void aListingIsCheckedAndItsNamesStayText() throws Exception {
        for (String listing : List.of("<html>", "1 1 a\n".repeat(1001))) {
            lie = request -> Reply.text(200, "text/plain", listing).with("Sieve-Edge", "1");
            assertThat(Cli.run(rig, "edge", "play", origin, "--share", alice).err())
                    .contains("malformed listing");
        }
        lie = request -> Reply.text(200, "text/plain", "1 1 //a\"><script>\n").with("Sieve-Edge", "1");
        Served play = Served.start(rig, "edge", "play", origin, "--share", alice);
        assertThat(rig.own(new Wire(play.port())).get(play.root() + "/").text())
                .contains("<a href=\".///a%22%3E%3Cscript%3E\">//a\">&lt;script></a>");
    }

    private String withHeader(int exitCode, String name, String value) throws IOException {
        lie = request -> honest.answer(request).with(name, value);
        return owner.refusal(exitCode, url, alice);
    }
}
