package dev.sieve.nightly;

import static dev.sieve.nightly.Site.exits;
import static dev.sieve.nightly.Site.total;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sieve.OnExists;
import dev.sieve.cli.Cli;
import dev.sieve.keys.Authority;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Relay;
import dev.sieve.rig.Rig;
import dev.sieve.rig.SieveProcess;
import dev.sieve.server.AuditLog;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What an operator switches on. */
class ServerTest {
    private static final int SIZE = 6 << 20;

    @RegisterExtension
    final Rig rig = new Rig();

    @ParameterizedTest
    @EnumSource(OnExists.class)
    void ofTwoClientsThatStoreOneNameAtOnceOneWinsOrBothAreKept(OnExists rule) throws Exception {
        Site site = Site.open(rig, server -> server.onExists(rule));
        Path slow = rig.write("slow/f", Rig.randomBytes(1, SIZE));
        Path quick = rig.write("quick/f", Rig.randomBytes(2, SIZE));
        Files.setLastModifiedTime(quick, FileTime.fromMillis(0));
        Gate gate = rig.own(new Gate(site, true, SIZE / 2));
        Future<Finished> first = Background.start(() ->
                site.run("send", "--json", slow, site.through(gate.relay()).at("")));
        Trees.awaitPartial(rig.inbox(), 1);

        site.ok("send", quick, site.at(""));
        gate.open();

        assertThat(total(first.get(), rule == OnExists.KEEP ? "skipped" : "files"))
                .isOne();
        Trees.assertSame(rig.inbox().resolve("f"), rule == OnExists.KEEP ? quick : slow);
        if (rule == OnExists.VERSION) Trees.assertSame(rig.inbox().resolve("f.~1~"), quick);
        assertThat(Rig.filesIn(rig.inbox())).hasSize(rule == OnExists.VERSION ? 2 : 1);
    }

    @Test
    void aPartialFileThatAnotherProcessIsWritingIsLeftAlone() throws Exception {
        Path file = rig.write("f", Rig.randomBytes(1, SIZE));
        Site other = new Site(rig, Site.serve(List.of(), rig).port());
        Gate gate = rig.own(new Gate(other, true, SIZE / 2));
        Future<Finished> first =
                Background.start(() -> other.through(gate.relay()).sendAll());
        Trees.awaitPartial(rig.inbox(), 1);

        exits(0, Site.open(rig).sendAll());
        gate.open();

        exits(0, first.get());
        Trees.assertSame(rig.inbox().resolve("f"), file);
    }

    @Test
    void versionsCountUpEvenForTheLongestNameAndAnUnchangedFileMakesNone() throws Exception {
        Site site = Site.open(rig, server -> server.onExists(OnExists.VERSION));
        for (String content : List.of("1", "22", "333")) {
            rig.write("n".repeat(255), content);
            exits(0, site.sendAll());
        }
        exits(0, site.sendAll());

        List<String> contents = new ArrayList<>();
        for (String name : Rig.filesIn(rig.inbox()))
            contents.add(
                    name.substring(251) + "=" + Files.readString(rig.inbox().resolve(name)));
        assertThat(contents).containsExactly(".~1~=1", ".~2~=22", "nnnn=333");
    }

    @Test
    void requireSecureRefusesBeforeAnyPlainChannelOpens() throws Exception {
        rig.write("a", "text");
        Site site = Site.open(rig, server -> server.requireSecure(true));
        AtomicBoolean plain = new AtomicBoolean();
        Relay relay = rig.own(new Relay(site.port(), (flow, from, to) -> {
            if (!flow.secure()) plain.set(true);
            from.transferTo(to);
        }));

        assertThat(exits(4, site.through(relay).sendAll("--public")).err()).contains("--require-secure");
        assertThat(plain).isFalse();
        assertThat(total(site.sendAll(), "files")).isOne();
    }

    @Test
    void revokingAClientEndsItsTransferAndNoOther() throws Exception {
        Authority authority = Authority.open(rig.keys(), new char[0]);
        Path bob = authority.issueClient("bob");
        rig.write("f", Rig.randomBytes(1, SIZE));
        Site site = Site.open(rig, server -> server.revocationList(rig.keys().resolve(Authority.REVOCATION_LIST)));
        Future<Finished> sending = Background.start(() -> site.sendAll("--bwlimit=10K", "--retries=5"));
        Trees.awaitPartial(rig.inbox(), 1);

        exits(0, Cli.run(rig, "keys", "revoke", rig.keys(), "client"));

        assertThat(exits(4, sending.get()).err()).contains("revoked").hasLineCount(1);
        exits(4, site.sendAll());
        assertThat(rig.inbox().resolve("f")).doesNotExist();
        assertThat(total(site.sendAll("--keys", bob), "files")).isOne();
    }

    @Test
    void eachAdmittedClientSeesOnlyItsOwnFolder() throws Exception {
        Authority authority = Authority.open(rig.keys(), new char[0]);
        Path bob = authority.issueClient("bob");
        Site site = Site.open(
                rig,
                server -> server.perClient(true).allowGet(true).allow("client").allow("bob"));
        rig.write("a", "text");
        Files.createSymbolicLink(rig.source().resolve("peek"), Path.of("../bob"));

        exits(0, site.sendAll());

        assertThat(Rig.filesIn(rig.inbox())).containsExactly("client/a");
        assertThat(site.ok("ls", site.at(""), "--keys", bob).out()).isEmpty();
        exits(4, site.run("get", site.at("../client/a"), "-", "--keys", bob));
        assertThat(exits(4, site.sendAll("--keys", authority.issueClient("carol")))
                        .err())
                .contains("not admitted");
    }

    @Test
    void theHookTheAuditLogAndTheMetricsTellTheSameStory() throws Exception {
        Path hook = Files.writeString(rig.root().resolve("hook"), """
                #!/bin/sh
                printf '%s|%s|%s|%s\\n' "$#" "$SIEVE_CLIENT" "$SIEVE_NAME" "$(cat "$1")" >>"$0.log"
                """);
        Trees.chmod(hook, 0700);
        Path audit = rig.root().resolve("audit");
        SieveProcess server =
                Site.serve(List.of(), rig, "--on-receive", hook, "--audit-log", audit, "--metrics", "127.0.0.1:0");
        Site site = new Site(rig, server.port());
        String name = "-n $(echo x); 'a' *";
        rig.write(name, "public <$S>secret<$E>");

        exits(0, site.sendAll("--marked"));
        exits(0, site.sendAll("--marked"));
        Matcher page = Pattern.compile("http://\\S+").matcher(server.errorsSoFar());
        assertThat(page.find()).isTrue();
        try (InputStream metrics = URI.create(page.group()).toURL().openStream()) {
            assertThat(new String(metrics.readAllBytes(), UTF_8))
                    .contains(
                            "sieve_bytes_total{channel=\"plain\",direction=\"received\"} 7.0",
                            "sieve_files_total{direction=\"received\",status=\"skipped\"} 1.0");
        }
        server.process().destroy();
        server.finish();

        assertThat(rig.root().resolve("hook.log")).hasContent("1|client|" + name + "|public <$S>secret<$E>");
        assertThat(files(audit, "client", "path", "status", "secureBytes", "plainBytes"))
                .containsExactly("client " + name + " sent 14 7", "client " + name + " skipped 0 0");
    }

    @Test
    void theAuditLogShowsAGetThatWasBrokenOffAndNoneForADryRun() throws Exception {
        Files.write(rig.inbox().resolve("f"), Rig.randomBytes(1, SIZE));
        Path audit = rig.root().resolve("audit");
        AuditLog log = rig.own(AuditLog.open(audit, rig.notes::add));
        Site site = Site.open(rig, server -> server.allowGet(true).listener(log));
        site.ok("get", "--dry-run", site.at("f"), rig.source());
        Gate gate = rig.own(new Gate(site, false, SIZE / 2));
        Future<Finished> getting = Background.start(
                () -> site.run("get", site.through(gate.relay()).at("f"), rig.source()));
        Rig.await("half has left", gate::isShut);

        gate.cut();
        exits(3, getting.get());

        Rig.await(
                "both sessions end",
                () -> Files.readAllLines(audit).stream()
                                .filter(line -> line.contains("session-end"))
                                .count()
                        == 2);
        assertThat(files(audit, "event", "status")).containsExactly("served skipped", "served failed");
        assertThat(Long.parseLong(files(audit, "bytes").get(1))).isGreaterThan(SIZE / 3);
    }

    @Test
    void sigtermLetsTheWorkInHandFinish() throws Exception {
        Path file = rig.write("f", Rig.randomBytes(1, SIZE));
        SieveProcess server = Site.serve(List.of(), rig, "--grace", "2m");
        Site site = new Site(rig, server.port());
        Gate gate = rig.own(new Gate(site, true, SIZE / 2));
        Future<Finished> sending =
                Background.start(() -> site.through(gate.relay()).sendAll());
        Trees.awaitPartial(rig.inbox(), 1);

        server.process().destroy();
        Rig.await("new clients are turned away", () -> site.sendAll("--dry-run").exitCode() == 3);
        gate.open();

        exits(0, sending.get());
        exits(143, server.finish());
        Trees.assertSame(rig.inbox().resolve("f"), file);
    }

    private static List<String> files(Path audit, String... fields) throws IOException {
        List<String> lines = new ArrayList<>();
        for (JsonNode line : Site.jsonLines(Files.readString(audit))) {
            if (line.has("path"))
                lines.add(Stream.of(fields)
                        .map(field -> line.required(field).asText())
                        .collect(Collectors.joining(" ")));
        }
        return lines;
    }
}
