package dev.sieve.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sieve.FileResult;
import dev.sieve.FileResult.Outcome;
import dev.sieve.SieveException;
import dev.sieve.server.ReceiveHook.Limits;
import dev.sieve.server.ServerListener.Client;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class ReceiveHookTest {
    private static final Client ANN = new Client("ann", "h:1");
    private static final Duration LONG = Duration.ofMinutes(1);
    private static final String NEVER_ENDS = "exec tail -f /dev/null";

    @TempDir
    Path dir;

    private final List<String> warnings = new CopyOnWriteArrayList<>();

    @Test
    void aNameArrivesAsData() throws Exception {
        String name = "-é $(echo x); 'b'\n*";
        Path program = script(
                "cat; echo noise; printf '%s|' $# \"$1\" \"$SIEVE_NAME\" $SIEVE_CLIENT $SIEVE_BYTES >>\"$0.out\"");
        try (ReceiveHook hook = ReceiveHook.of(program, warnings::add)) {
            receive(hook, name);
            hook.onReceived(ANN, FileResult.unsent("same", Outcome.UNCHANGED, ""), null);
        }
        assertThat(Files.readString(dir.resolve("hook.out")))
                .isEqualTo("1|" + dir.resolve(name) + "|" + name + "|ann|7|");
        assertThat(warnings).isEmpty();
    }

    @Test
    void theKeystorePasswordIsWithheld() throws Exception {
        HookProgram program = HookProgram.find(script("echo ${SIEVE_KEYSTORE_PASSWORD-unset}; exit 1"), "", LONG);
        assertThat(program.run(dir, Map.of("SIEVE_KEYSTORE_PASSWORD", "pw")))
                .hasValue("exited with 1 saying \"unset\"");
    }

    @Test
    void aFailureWarnsWithTheEndOfTheOutput() throws Exception {
        try (ReceiveHook hook = ReceiveHook.of(script("seq 100000; echo broke >&2; exit 3"), warnings::add)) {
            receive(hook, "a");
        }
        assertThat(warnings)
                .singleElement()
                .asString()
                .contains("exited with 3", "100000\\nbroke")
                .hasSizeLessThan(2000);
    }

    @Test
    void aFullQueueDropsNothingAndRunsKeepToTheirNumber() throws Exception {
        Path program = script("mkdir \"$0.alone\" && echo $SIEVE_NAME >>\"$0.out\" && rmdir \"$0.alone\"");
        List<String> names = List.of("a", "b", "c", "d", "e", "f", "g", "h");
        try (ReceiveHook hook = ReceiveHook.of(program, warnings::add, new Limits(1, 1, LONG, LONG))) {
            for (String name : names) receive(hook, name);
            assertThat(Files.readAllLines(dir.resolve("hook.out"))).hasSizeGreaterThanOrEqualTo(names.size() - 2);
        }
        assertThat(Files.readAllLines(dir.resolve("hook.out"))).isEqualTo(names);
        assertThat(warnings).isEmpty();
    }

    @Test
    void aRunOverItsLimitIsKilled() throws Exception {
        try (ReceiveHook hook =
                ReceiveHook.of(script(NEVER_ENDS), warnings::add, new Limits(1, 1, Duration.ZERO, LONG))) {
            receive(hook, "a");
        }
        assertThat(warnings).singleElement().asString().contains("was killed after 0 s");
    }

    @Test
    void closingNamesWhatWasLeft() throws Exception {
        ReceiveHook hook = ReceiveHook.of(script(NEVER_ENDS), warnings::add, new Limits(1, 1, LONG, Duration.ZERO));
        receive(hook, "running");
        receive(hook, "waiting");
        hook.close();
        receive(hook, "late");
        // Closing waits only briefly for the thread that kills a run.
        while (warnings.size() < 3) Thread.sleep(10);
        assertThat(String.join("\n", warnings))
                .hasLineCount(3)
                .contains("running was killed", "waiting was not run", "late was not run");
    }

    @Test
    void theProgramIsCheckedAtTheStart() throws Exception {
        Path program = script("");
        assertThat(HookProgram.find(Path.of("hook"), dir.resolve("none") + "::" + dir, LONG))
                .hasToString(program.toString());
        assertUnusable(Path.of("no-such-hook --flag"), "not on PATH");
        assertUnusable(dir.resolve("none"), "no such file");
        assertUnusable(Files.createFile(dir.resolve("text")), "not an executable file");
        assertUnusable(dir, "not an executable file");
    }

    private void assertUnusable(Path program, String words) {
        SieveException failure = assertThrows(SieveException.class, () -> ReceiveHook.of(program, warnings::add));
        assertThat(failure.kind()).isEqualTo(SieveException.Kind.USAGE);
        assertThat(failure).hasMessageContaining(words);
    }

    private void receive(ReceiveHook hook, String name) {
        hook.onReceived(ANN, new FileResult(name, Outcome.STORED, 7, 1, 2, ""), dir.resolve(name));
    }

    private Path script(String body) throws IOException {
        Path file = Files.writeString(dir.resolve("hook"), "#!/bin/sh\n" + body + "\n");
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }
}
