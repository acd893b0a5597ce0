package dev.sieve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.TransferReport;
import dev.sieve.cli.output.Terminal;
import dev.sieve.cli.process.StandardInput;
import dev.sieve.client.SieveClient;
import dev.sieve.rig.Rig;
import dev.sieve.server.SieveServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class StandardStreamsTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void inputThatEndsAfterASignalReplacesNothing() throws IOException {
        Path stored = Files.writeString(rig.inbox().resolve("dump"), "last night's");
        AtomicReference<StandardInput> input = new AtomicReference<>();
        input.set(new StandardInput(new InputStream() {
            @Override
            public int read() {
                input.get().close();
                return -1;
            }

            @Override
            public int read(byte[] into, int offset, int length) {
                return read();
            }
        }));

        TransferReport report =
                rig.client(rig.serve(), UnaryOperator.identity()).send(input.get(), "dump");

        assertThat(report.failed()).isOne();
        assertThat(stored).hasContent("last night's");
    }

    @Test
    void aSlowWriterNeedNotFillABlockToLearnThatTheServerHasGone() throws IOException {
        SieveServer server = rig.serve(UnaryOperator.identity());
        ReadableByteChannel trickle = new ReadableByteChannel() {
            @Override
            public int read(ByteBuffer into) {
                server.close();
                return 0; // So the block never fills, however long the news takes.
            }

            @Override
            public boolean isOpen() {
                return true;
            }

            @Override
            public void close() {}
        };
        SieveClient client = rig.client(server.address().getPort(), UnaryOperator.identity());

        SieveException failure = catchThrowableOfType(SieveException.class, () -> client.send(trickle, "log"));

        assertThat(failure.kind()).isEqualTo(SieveException.Kind.CONNECTION);
        assertThat(rig.results).noneMatch(result -> result.outcome() == FileResult.Outcome.UNREADABLE);
    }

    @Test
    void everyCommandSaysThatItsOutputIsLostAndFails() throws IOException {
        Files.writeString(rig.inbox().resolve("a"), "a");
        Path file = rig.write("b", "b".repeat(100_000));
        String server = "sieve://localhost:" + rig.serve() + "/";
        String keys = "--keys=" + rig.keystore("client");
        Path key = rig.root().resolve("key");
        assertThat(Cli.run(rig, "vault", "keygen", "-o", key).exitCode()).isZero();
        for (String cause : List.of("No space left on device", "Broken pipe")) {
            for (List<?> command : List.of(
                    List.of("ls", server, keys),
                    List.of("send", "--json", file, server, keys),
                    List.of("get", "--json", server + "a", rig.source(), keys),
                    List.of("inspect", "--public", file),
                    List.of("inspect", "--public", "--json", file),
                    List.of("inspect", "--public", "--html", file),
                    List.of("vault", "serve", rig.inbox(), "-i", key),
                    List.of("send", "--help"),
                    List.of("--version"))) {
                ByteArrayOutputStream err = new ByteArrayOutputStream();
                assertThat(runWithOutputFailing(cause, err, command))
                        .as("%s", command)
                        .isOne();
                assertThat(err.toString(UTF_8))
                        .as("%s", command)
                        .containsOnlyOnce("cannot write to standard output: " + cause.toLowerCase(Locale.ROOT));
            }
        }
        assertThat(rig.inbox().resolve("b")).hasSameBinaryContentAs(file);
    }

    private int runWithOutputFailing(String cause, OutputStream err, List<?> arguments) {
        OutputStream failing = new OutputStream() {
            @Override
            public void write(int ignored) throws IOException {
                throw new IOException(cause);
            }
        };
        Map<String, String> environment = Map.of("HOME", rig.root().toString());
        return new Main(new Terminal(InputStream.nullInputStream(), failing, err, environment, false, false))
                .run(arguments.stream().map(String::valueOf).toArray(String[]::new));
    }
}
