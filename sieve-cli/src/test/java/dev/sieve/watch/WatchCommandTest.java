package dev.sieve.watch;

import static dev.sieve.watch.Watching.drop;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.SieveException;
import dev.sieve.cli.Cli;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import dev.sieve.rig.SieveProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WatchCommandTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void itRunsFromAConfigFileUntilSigtermAndItsJsonFitsTheSimulator() throws Exception {
        Path config = Files.writeString(rig.root().resolve("config.yaml"), """
                remotes:
                  archive:
                    url: sieve://localhost:%d/in
                    keys: keys/client.p12
                    settle: 0s
                    batch: size
                """.formatted(rig.serve()));
        for (String name : List.of("a", "b", "c")) rig.write(name, "Dear <$S>Ada<$E>, hello");
        SieveProcess watch = SieveProcess.start(
                rig,
                "watch",
                rig.source(),
                "archive:",
                "--config",
                config,
                "--marked",
                "--strip-tags",
                "--json",
                "--batch-size",
                2,
                "--batch-timeout",
                "1s",
                "--remove-source-files");
        awaitRemoval(watch, "a", "b", "c");
        drop(rig, "d", "Once this has gone, the batch before it has been reported.");
        awaitRemoval(watch, "d");
        watch.process().destroy();

        Finished finished = watch.finish();
        assertThat(finished.exitCode()).as(finished.toString()).isEqualTo(143);
        assertThat(rig.inbox().resolve("in/a")).hasContent("Dear Ada, hello");
        assertThat(finished.out())
                .contains("{\"event\":\"file\",\"path\":\"a\",\"status\":\"sent\",\"bytes\":15,\"secureBytes\":3,")
                .contains("{\"event\":\"summary\",\"files\":2,", "{\"event\":\"summary\",\"files\":1,");
        assertThat(finished.err()).doesNotContain("stopped", "Exception");
        Path log = Files.write(rig.root().resolve("log.jsonl"), finished.rawOut());
        assertThat(Cli.run(rig, "sim", "--fit", log, "--keep-session", "--rate", 1, "--batch", "greedy")
                        .exitCode())
                .isZero();
    }

    @Test
    void aRefusalIsOneLineAndExitCode4() throws Exception {
        int port = rig.serve(server -> server.requireSecure(true)).address().getPort();
        Finished finished = watch(rig.source(), "localhost:", "--port", port, "--public", "--quiet");
        assertThat(finished.exitCode()).isEqualTo(4);
        assertThat(finished.err()).hasLineCount(1);
        assertThat(watch(rig.source(), "localhost:../up", "--port", port).exitCode())
                .isEqualTo(4);
    }

    @ParameterizedTest
    @CsvSource({
        "missing, --settle=1s, no such file or folder",
        "keys/client.p12, --settle=1s, not a folder",
        "source, --settle=-1s, is negative",
        "source, --rescan=0, a rescan interval is from 100 ms",
        "source, --batch=often, is not a rule",
        "source, --batch=size --batch-size=10001, too large for a watcher",
        "source, --settle=1m --settle-limit=1s, below the settle time",
        "source, --settle-limit=1m --remove-source-files, could delete a file that is still being written",
        "source, --state=ROOT/source/state, is in the watched folder",
        "source, --state=ROOT/missing/state, cannot use the state file",
    })
    void badChoicesAreRefusedAtOnce(String folder, String flags, String message) throws SieveException {
        List<Object> arguments =
                new ArrayList<>(List.of(rig.root().resolve(folder), "localhost:", "--port", rig.serve()));
        Stream.of(flags.split(" "))
                .forEach(flag -> arguments.add(flag.replace("ROOT", rig.root().toString())));
        Finished finished = watch(arguments.toArray());
        assertThat(finished.exitCode()).isEqualTo(2);
        assertThat(finished.err()).contains(message).hasLineCount(1);
    }

    private void awaitRemoval(SieveProcess watch, String... names) throws Exception {
        for (String name : names) {
            Path file = rig.source().resolve(name);
            Rig.await(name, () -> Files.notExists(file) || !watch.process().isAlive());
        }
    }

    private Finished watch(Object... arguments) {
        return Cli.run(
                rig,
                Stream.concat(Stream.of("watch", "--keys", rig.keystore("client")), Stream.of(arguments))
                        .toArray());
    }
}
