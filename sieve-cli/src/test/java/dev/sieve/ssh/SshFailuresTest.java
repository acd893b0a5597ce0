package dev.sieve.ssh;

import static dev.sieve.ssh.Sshd.AT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sieve.ReservedPort;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Relay;
import dev.sieve.rig.Rig;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each usual way in which ssh fails gets its cause and its next step, and leaves no process behind. */
class SshFailuresTest {
    private static final int FILE_BYTES = 16 << 20;

    @TempDir
    static Path folder;

    private static Sshd sshd;
    private static Path file;

    @BeforeAll
    static void start() throws Exception {
        sshd = new Sshd(folder);
        file = Files.write(sshd.file("file"), Rig.randomBytes(1, FILE_BYTES));
    }

    @AfterEach
    void nothingIsLeftRunning() throws Exception {
        sshd.awaitNothingLeft();
    }

    @AfterAll
    static void stop() throws Exception {
        if (sshd != null) sshd.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            no-sieve                        | 1 | no-sieve was not found at  | --sieve-path
            /dev/null                       | 1 | cannot be run at           | --sieve-path
            echo Welcome home; sleep 0.1; :  | 1 | printed "Welcome home"     | ~/.bashrc
            echo; sleep 0.1; :              | 1 | printed a blank line       | ~/.bashrc
            echo no Java >&2; exit 1;       | 1 | with status 1 (no Java)    | --version
            """)
    void whatTheFarEndLacksIsNamed(String program, int exitCode, String cause, String nextStep) {
        assertFails(sshd.sieve("send", "--retries=3", "--sieve-path", program, file, AT), exitCode, cause, nextStep);
    }

    @Test
    void theFirstReleaseIsTooOld() {
        String release = System.getenv("SIEVE_RELEASE");
        assumeTrue(release != null, "SIEVE_RELEASE names no build of the release");
        String old =
                "'" + System.getProperty("java.home") + "/bin/java' -jar '" + release + "/sieve-cli/target/sieve.jar'";

        assertFails(sshd.sieve("send", "--sieve-path", old, file, AT), 4, "too old", "upgrade it there");
    }

    @Test
    void aChangedHostKeyIsRefusedInSshsOwnWords() throws Exception {
        sshd.makeKey("impostor", "");
        Path known = Files.writeString(sshd.file("other_hosts"), "peer " + Files.readString(sshd.file("impostor.pub")));

        Finished refused = sshd.sieve("ls", "-e", sshd.shell("user") + " -oUserKnownHostsFile=" + known, AT);

        assertFails(refused, 4, "(Host key verification failed.)", "fingerprint");
        assertThat(refused.err()).contains("REMOTE HOST IDENTIFICATION HAS CHANGED");
    }

    @Test
    void aRefusedLoginIsNotTriedAgain() throws Exception {
        sshd.makeKey("stranger", "");

        Finished refused = sshd.sieve("ls", "-e", sshd.shell("stranger"), "--retries=3", AT);

        assertFails(refused, 4, "Permission denied (publickey", "check the user's name and key");
        assertThat(refused.err()).doesNotContain("retry");
    }

    @Test
    void troubleAtThisEndIsNamed() throws Exception {
        try (ReservedPort closed = new ReservedPort()) {
            assertFails(sshd.sieve("ls", "ssh://peer:" + closed.number() + "/"), 3, "Connection refused", "sshd runs");
            assertFails(sshd.sieve("ls", "--port", closed.number(), AT), 3, "Connection refused", "sshd runs");
        }
        assertFails(sshd.sieve("ls", "-e", "no-ssh", AT), 2, "cannot run no-ssh: no such file", "-e");
        assertFails(sshd.sieve("ls", "-e", sshd.shell("user") + " -oNonsense=1", AT), 2, "nonsense", "check -e");
    }

    @Test
    void aViewIsRefusedBeforeAnyLogin() throws Exception {
        long before = sshd.logins();

        assertFails(sshd.sieve("send", "--public", "--inspectable", file, AT), 2, "no plain channel", "sieve serve");
        assertThat(sshd.logins()).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource({
        "me@-oProxyCommand=false:x",
        "ssh://-oProxyCommand=false/x",
        "ssh://-l@peer/x",
        "me@a;b:x",
        "a`b`@peer:x"
    })
    void aNameThatSshOrAShellCouldActOnStartsNothing(String place) throws Exception {
        Path shell = sshd.script("recorder", "touch \"$0.ran\"");

        assertFails(sshd.sieve("send", "-e", shell, file, place), 2, "name, as", "check the place");
        assertThat(sshd.file("recorder.ran")).doesNotExist();
    }

    /** The second line falls silent, so the far end's first process still holds the partial file when its successor comes. */
    @Test
    void aDroppedLineIsNamedAndARetryResumesEvenIfTheFarEndHasNotNoticed() throws Exception {
        Relay.Pump failing = (flow, from, to) -> {
            if (!flow.toServer() || flow.connection() > 1) Relay.UNTOUCHED.run(flow, from, to);
            byte[] buffer = new byte[8192];
            for (int left = FILE_BYTES / 4, count; left > 0 && (count = from.read(buffer)) > 0; left -= count)
                to.write(buffer, 0, count);
            if (flow.connection() == 1) from.transferTo(OutputStream.nullOutputStream());
        };
        try (Relay line = new Relay(sshd.port(), failing)) {
            String place = "ssh://peer:" + line.port() + "/~/resumed";
            assertFails(sshd.sieve("send", file, place), 3, "the connection was lost (ssh to peer", "to resume");
            sshd.awaitNothingLeft();

            Finished again = SshTest.done(sshd.sieve("send", "--json", "--timeout=3s", "--retries=3", file, place));

            Matcher sent =
                    Pattern.compile("\"status\":\"sent\",\"bytes\":(\\d+)").matcher(again.out());
            assertThat(sent.find()).isTrue();
            assertThat(Integer.parseInt(sent.group(1))).isLessThan(FILE_BYTES * 3 / 4);
            assertThat(sshd.home().resolve("resumed")).hasSameBinaryContentAs(file);
            assertThat(Rig.filesIn(sshd.home())).noneMatch(name -> name.startsWith(".sieve"));
        }
    }

    static void assertFails(Finished finished, int exitCode, String cause, String nextStep) {
        assertThat(finished.exitCode()).as("%s", finished).isEqualTo(exitCode);
        String last = finished.err().lines().reduce("", (earlier, later) -> later);
        assertThat(last).startsWith("sieve: ").contains(cause);
        assertThat(last.substring(last.lastIndexOf("; "))).contains(nextStep);
    }
}
