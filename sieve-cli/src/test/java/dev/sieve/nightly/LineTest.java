package dev.sieve.nightly;

import static dev.sieve.nightly.Site.exits;
import static dev.sieve.nightly.Site.total;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sieve.cli.Cli;
import dev.sieve.keys.Authority;
import dev.sieve.keys.Credentials;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Relay;
import dev.sieve.rig.Rig;
import dev.sieve.server.SieveServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Addresses, clocks, the rate limit and compression. */
class LineTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @ParameterizedTest
    @CsvSource({"::1,[::1]", "127.0.0.1,localhost", "::1,both-families.test", "127.0.0.1,both-families.test"})
    void everyChannelReachesTheOneAddressThatListens(String listening, String dialled) throws Exception {
        InetAddress address = InetAddress.getByName(listening);
        assumeTrue(java.net.NetworkInterface.getByInetAddress(address) != null, "this machine has no " + listening);
        Path keys = authority().issueServer("dual", List.of("both-families.test"));
        SieveServer server = rig.own(SieveServer.builder(rig.inbox(), Credentials.load(keys))
                // With port 0, another test might listen on the same port in the other family.
                .listen(new InetSocketAddress(address, rig.reservePort()))
                .start());

        assertEveryChannelCarries(dialled + ":", server.address().getPort());
    }

    @Test
    void everyChannelGoesThroughAPortForward() throws Exception {
        Set<Integer> connections = ConcurrentHashMap.newKeySet();
        Relay forward = rig.own(new Relay(rig.serve(), (flow, from, to) -> {
            connections.add(flow.connection());
            from.transferTo(to);
        }));

        assertEveryChannelCarries("localhost:", forward.port());
        assertThat(connections).hasSize(5);
    }

    @Test
    void freshKeysAndFilesAreGoodForAPeerWhoseClockIsTenMinutesBehind() throws Exception {
        Instant theirs = Instant.now().minus(Duration.ofMinutes(10));
        for (String name : List.of("ca", "server", "client")) {
            for (X509Certificate certificate :
                    Credentials.load(rig.keystore(name)).chain()) {
                assertThat(certificate.getNotBefore().toInstant()).isBefore(theirs);
            }
        }
        // The same difference, seen from the slow side: keys and a file that were made ten minutes from now.
        Duration ahead = Duration.ofMinutes(10);
        X509Certificate usual = Credentials.load(rig.keystore("client")).chain().get(0);
        Path keys = authority()
                .withValidity(
                        usual.getNotBefore().toInstant().plus(ahead),
                        usual.getNotAfter().toInstant())
                .issueClient("early");
        Files.setLastModifiedTime(
                rig.write("a", "x"), FileTime.from(Instant.now().plus(ahead)));
        Site site = Site.open(rig);

        assertThat(total(site.sendAll("--keys", keys), "files")).isOne();
        assertThat(total(site.sendAll("--keys", keys), "skipped")).isOne();
    }

    @Test
    void anExpiredCertificateShowsBothDates() throws Exception {
        Authority past =
                authority().withValidity(Instant.parse("2020-01-01T00:00:00Z"), Instant.parse("2021-02-03T00:00:00Z"));

        Finished client = Site.open(rig).sendAll("--keys", past.issueClient("old"));
        Finished server = Cli.run(
                rig, "serve", rig.inbox(), "--listen", "127.0.0.1:0", "--keys", past.issueServer("older", List.of()));

        for (Finished refused : List.of(client, server)) {
            assertThat(exits(4, refused).err())
                    .containsPattern("expired on 2021-02-03.*\\d{4}-\\d\\d-\\d\\dT")
                    .hasLineCount(1);
        }
    }

    /** A busy machine can only make it slower, so the lower bound cannot fail by chance. */
    @Test
    void theRateLimitHoldsOverAllChannelsInBothDirections() throws Exception {
        rig.write("a", Rig.randomBytes(1, 2 << 20));
        Site site = Site.open(rig);

        Finished sent = site.sendAll("--bwlimit=4M", "--public", "--plain-channels=4", "--split=es");
        Finished got = site.run("get", "--json", "--bwlimit=4096", "--secure-channels=4", site.at("a"), rig.root());

        assertThat(total(sent, "totalMs")).isGreaterThan(400);
        assertThat(total(got, "totalMs")).isGreaterThan(400);
        Trees.assertSame(rig.root().resolve("a"), rig.source().resolve("a"));
    }

    @Test
    void onlyWhatTravelsClearIsCompressed() throws Exception {
        String half = "the same words again ".repeat(50_000);
        Path file = rig.write("a", half + "<$S>" + half + "<$E>");
        AtomicLong secure = new AtomicLong();
        AtomicLong plain = new AtomicLong();
        Site site = Site.open(rig);
        Relay meter = rig.own(new Relay(site.port(), (flow, from, to) -> {
            byte[] buffer = new byte[65536];
            for (int read = from.read(buffer); read >= 0; read = from.read(buffer)) {
                (flow.secure() ? secure : plain).addAndGet(read);
                to.write(buffer, 0, read);
            }
        }));

        assertThat(total(site.through(meter).sendAll("--marked", "--compress"), "plainBytes"))
                .isEqualTo(half.length());

        assertThat(plain.get()).isBetween(1L, half.length() / 20L);
        assertThat(secure.get()).isGreaterThan(half.length());
        Trees.assertSame(rig.inbox().resolve("a"), file);
        assertThat(site.sendAll("-z").err()).contains("--compress applies only to what travels clear");
    }

    private Authority authority() throws IOException {
        return Authority.open(rig.keys(), new char[0]);
    }

    private void assertEveryChannelCarries(String place, int port) throws IOException {
        Path file = rig.write("a", "public text <$S>secret text<$E>".repeat(100));

        Finished sent = new Site(rig, port)
                .ok(
                        "send",
                        "--json",
                        "--marked",
                        "--split=es",
                        "--secure-channels=2",
                        "--plain-channels=3",
                        "--port",
                        port,
                        file,
                        place);

        assertThat(sent.err()).isEmpty();
        assertThat(Site.jsonLines(sent.out()).get(1).required("channels"))
                .hasSize(5)
                .allMatch(channel -> channel.required("bytes").asLong() > 0);
        Trees.assertSame(rig.inbox().resolve("a"), file);
    }
}
