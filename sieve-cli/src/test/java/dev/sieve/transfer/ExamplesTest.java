package dev.sieve.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.rig.Rig;
import java.io.IOException;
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
    void sendReachesReceive() throws Exception {
        Path document = EXAMPLES.resolve("discharge-summary.txt");
        String ready = start("Receive.java", rig.keystore("server"), 0, rig.inbox())
                .inputReader(UTF_8)
                .readLine();
        assertThat(ready).as(this::errors).matches("listening on port \\d+");

        Process send = start("Send.java", rig.keystore("client"), ready.replaceAll("\\D", ""), document);

        assertThat(send.inputReader(UTF_8).readLine())
                .as(this::errors)
                .matches("[1-9]\\d+ bytes encrypted, [1-9]\\d+ clear");
        assertThat(send.waitFor()).isZero();
        assertThat(rig.inbox().resolve("letters/discharge-summary.txt")).hasSameBinaryContentAs(document);
    }

    private Process start(String program, Object... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        command.addAll(List.of(
                "-cp",
                System.getProperty("java.class.path"),
                EXAMPLES.resolve(program).toString()));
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
