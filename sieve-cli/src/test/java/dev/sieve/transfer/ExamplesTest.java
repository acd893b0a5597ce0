package dev.sieve.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.ChildJvm;
import dev.sieve.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs the programs in {@code examples/} as their comments say, from source. */
class ExamplesTest {
    private static final Path EXAMPLES = Path.of("..", "examples");

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void eachClientReachesReceive() throws Exception {
        Path document = EXAMPLES.resolve("discharge-summary.txt");
        String ready = start("Receive.java", rig.keystore("server"), 0, rig.inbox())
                .inputReader(UTF_8)
                .readLine();
        assertThat(ready).as(this::errors).matches("listening on port \\d+");

        String port = ready.replaceAll("\\D", "");
        Path keys = rig.keystore("client");
        Path orders = EXAMPLES.resolve("orders.csv");
        Path scan = rig.write("scan.txt", "a scan");

        Process send = start("Send.java", keys, port, document);
        Process byPolicy = start("SendByPolicy.java", keys, port, EXAMPLES.resolve("policies/orders.yaml"), orders);
        Process watch = start("Watch.java", keys, port, rig.source());

        assertThat(send.inputReader(UTF_8).readLine())
                .as(this::errors)
                .matches("[1-9]\\d+ bytes encrypted, [1-9]\\d+ clear");
        assertThat(send.waitFor()).isZero();
        assertThat(rig.inbox().resolve("letters/discharge-summary.txt")).hasSameBinaryContentAs(document);

        assertThat(byPolicy.inputReader(UTF_8).readLine())
                .as(this::errors)
                .matches(".*orders.csv: SENT, [1-9]\\d+ bytes clear");
        assertThat(rig.inbox().resolve("exports/orders.csv")).hasSameBinaryContentAs(orders);

        Path watched = rig.inbox().resolve("watched/scan.txt");
        Rig.await("the watcher sends", () -> Files.exists(watched) || !watch.isAlive());
        assertThat(watched).as(this::errors).hasSameBinaryContentAs(scan);
    }

    private Process start(String program, Object... arguments) throws IOException {
        List<String> command = new ArrayList<>(ChildJvm.command());
        command.add(EXAMPLES.resolve(program).toString());
        for (Object argument : arguments) command.add(String.valueOf(argument));
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.appendTo(log().toFile()))
                .start();
        rig.own(() -> process.destroyForcibly().onExit().join());
        return process;
    }

    private Path log() {
        return rig.root().resolve("errors");
    }

    private String errors() {
        return org.assertj.core.api.Assertions.contentOf(log().toFile());
    }
}
