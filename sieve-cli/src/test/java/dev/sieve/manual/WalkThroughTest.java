package dev.sieve.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.rig.Rig;
import dev.sieve.ssh.Sshd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the manual as a reader would. The commands come from the pages, and each test checks what its page promises. */
class WalkThroughTest {
    private static Sandbox shell;

    @BeforeAll
    static void start(@TempDir Path temporary) throws IOException {
        shell = new Sandbox(temporary);
    }

    @AfterAll
    static void stop() throws IOException {
        if (shell != null) shell.close();
    }

    @BeforeEach
    void reset() throws Exception {
        shell.reset();
        PathUtils.copyDirectory(Page.PROJECT.resolve("examples"), shell.path("examples"));
        // One folder stands for every machine, so these links stand for copying the keystores.
        for (String name : List.of("server.p12", "client.p12")) {
            Files.createSymbolicLink(shell.path(name), Path.of("keys", name));
        }
    }

    @Test
    void readme(@TempDir Path farEnd) throws Exception {
        Page page = Page.named("README.md");
        Path data = shell.write("data/a.txt", "some data");
        Files.createDirectories(shell.path("/usr/local/bin"));
        shell.run("ln -s \"$(command -v sieve)\" sieve", 0);
        shell.program("mvn", ""); // It is running this test.

        try (Sshd sshd = sshd(farEnd)) {
            String printed = shell.run(page.commands());

            assertThat(printed.replaceAll(" +", " "))
                    .contains(page.fenced("text")
                            .get(0)
                            .replaceAll(" +", " ")
                            .lines()
                            .toList());
            assertThat(shell.path("/usr/local/bin/sieve")).isExecutable();
            assertThat(sshd.home().resolve("data/a.txt")).hasSameBinaryContentAs(data);
            assertThat(shell.path("inbox/data/a.txt")).hasSameBinaryContentAs(data);
        }
    }

    @Test
    void serverAndMarkings() throws Exception {
        Page server = Page.named("docs/server.md");
        Page marking = Page.named("docs/marking.md").opening();
        shell.write("reports/march.txt", "a report");
        shell.write("policy.yaml", marking.fenced("yaml").get(0));

        assertThat(shell.run(server.opening().commands())).contains("march.txt");
        assertThat(shell.run(Page.named("docs/sending.md").opening().commands()))
                .contains("303 B clear");
        assertThat(shell.run(marking.commands())).contains("A-100").doesNotContain("Ilse");
        shell.run(server.section("Who may do what").commands());

        assertThat(Rig.filesIn(shell.path("inbox")))
                .containsExactly("discharge-summary.txt", "orders.csv", "reports/march.txt");
        assertThat(shell.path("audit.jsonl")).content().contains("reports/march.txt");
        assertThat(shell.path("keys/revoked.crl")).isNotEmptyFile();
    }

    @Test
    void ssh(@TempDir Path farEnd) throws Exception {
        shell.write("data/old/a.txt", "some data");
        shell.write("/var/log/app/app.log", "a log");
        shell.write("outbox/scan.txt", "a scan");

        try (Sshd sshd = sshd(farEnd)) {
            assertThat(shell.run(Page.named("docs/ssh.md").opening().commands()))
                    .contains("1 ok");

            Rig.await("the watcher sends", () -> Files.exists(sshd.home().resolve("inbox/scan.txt")));
            shell.stopServers();
            assertThat(shell.path("logs/app.log")).hasContent("a log");
            assertThat(sshd.home().resolve("data")).isEmptyDirectory();
        }
    }

    @Test
    void nightlyMirror() throws Exception {
        Page page = Page.named("docs/nightly.md").opening();
        shell.run("sieve keys init keys --host backup.example.org", 0);
        shell.write(".config/sieve/config.yaml", String.join("\n", page.blockWith("remotes:")));
        Files.copy(shell.path("client.p12"), shell.path(".config/sieve/client.p12"));
        shell.write("skip.txt", "*.bak\n");
        Files.createLink(shell.path("/srv/link.txt"), shell.write("/srv/a.txt", "kept"));
        shell.write("/srv/a.bak", "excluded");
        Path gone = shell.write("/srv/gone.txt", "only on the first night");
        shell.run(page.blockWith("sieve serve"));

        shell.run(page.blockWith("sieve send"));
        Files.delete(gone);
        PathUtils.copyDirectory(shell.path("/backups/today"), shell.path("/backups/yesterday"));
        shell.run(page.blockWith("sieve send"));
        PathUtils.deleteDirectory(shell.path("/srv"));
        shell.run(page.blockWith("sieve get"));

        assertThat(Rig.filesIn(shell.path("/srv"))).containsExactly("a.txt", "link.txt");
        assertThat(shell.path("/srv/a.txt")).hasContent("kept");
        assertThat(Files.isSameFile(shell.path("/srv/a.txt"), shell.path("/srv/link.txt")))
                .isTrue();

        String script = String.join(
                "\n", Page.named("docs/metadata.md").section("Snapshots").blockWith("--link-dest"));
        shell.program("date", "case $* in *ago*) echo yesterday ;; *) cat night ;; esac");
        for (String night : List.of("first", "second")) {
            shell.write("night", night);
            shell.run(script, 0);
        }
        assertThat(Files.isSameFile(shell.path("/backups/first/a.txt"), shell.path("/backups/latest/a.txt")))
                .isTrue();
        assertThat(Files.readSymbolicLink(shell.path("/backups/latest"))).hasToString("second");
        assertThat(shell.path("/backups/yesterday")).doesNotExist();
        Files.delete(shell.program("date", ""));
    }

    @Test
    void monitor() throws Exception {
        Page page = Page.named("docs/monitoring.md").section("Get your first finding");
        for (String step : List.of("keys init", "sieve serve", "sieve send")) shell.run(page.blockWith(step));

        Rig.await("the monitor has the document", () -> shell.serverOutput().contains("83 B, in views/"));
        assertThat(shell.serverOutput()).contains("/1, line 3: card");
        List<String> shown = page.blockWith("$ cat");
        assertThat(shell.run(shown.get(0).substring("$ ".length()), 0).lines())
                .containsExactlyElementsOf(shown.subList(1, shown.size()));
        assertThat(shell.run(page.blockWith("sieve inspect")))
                .contains("gift wrap")
                .doesNotContain("4111");
    }

    @Test
    void backupAndRestore() throws Exception {
        Page page = Page.named("docs/backup.md");
        shell.run("sieve keys init keys --host backup.example.org", 0);
        shell.write("/home/ann/a.txt", "a letter");
        shell.write("/home/ann/photos/1.jpg", "a photo");
        shell.program("pg_dump", "echo a dump");
        shell.program("psql", "cat >loaded.sql");
        shell.run(page.blockWith("sieve serve"));
        shell.run(page.blockWith("keygen"));
        shell.run(page.blockWith("pg_dump"));
        assertThat(shell.run(page.blockWith("sieve verify"))).contains("2 ok");

        Path photo = shell.path("/srv/backup/ann/photos/1.jpg.age");
        byte[] stored = Files.readAllBytes(photo);
        stored[stored.length - 1] ^= 1;
        FileTime time = Files.getLastModifiedTime(photo);
        Files.setLastModifiedTime(Files.write(photo, stored), time);
        assertThat(shell.run(page.blockWith("sieve verify").get(0), 6)).contains("damaged: photos/1.jpg");
        shell.run(page.blockWith("--re-encrypt"));

        Page restore = page.section("Restore on a new machine");
        for (String way : List.of("sieve get", "sieve vault decrypt")) {
            PathUtils.deleteDirectory(shell.path("/home/ann"));
            shell.run(restore.blockWith(way).get(0), 0);
            assertThat(shell.path("/home/ann/a.txt")).hasContent("a letter");
            assertThat(shell.path("/home/ann/photos/1.jpg")).hasContent("a photo");
        }
        shell.run(restore.blockWith("psql"));
        assertThat(shell.path("loaded.sql")).hasContent("a dump");

        shell.run("sieve vault keygen -o new.key > new.pub", 0);
        assertThat(shell.run(page.section("Change the key").commands())).contains("2 ok");
    }

    @Test
    void vault() throws Exception {
        Page page = Page.named("docs/vault.md");
        shell.write("dump.sql", "a dump");
        shell.write("reports/a.txt", "a report");

        shell.run(page.commands());

        assertThat(shell.path("restored.sql")).hasContent("a dump");
        assertThat(shell.path("restored/a.txt")).hasContent("a report");
    }

    /** Starts an sshd, and makes every {@code ssh} command log in to it, whichever user and host it names. */
    private static Sshd sshd(Path folder) throws Exception {
        Sshd sshd = new Sshd(folder);
        shell.export("SIEVE_RSH", sshd.shell("user") + " -l " + System.getProperty("user.name"));
        return sshd;
    }
}
