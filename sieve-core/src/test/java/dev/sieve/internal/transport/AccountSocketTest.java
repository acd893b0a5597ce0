package dev.sieve.internal.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AccountSocketTest {
    private final byte[] secret = UUID.randomUUID().toString().getBytes(UTF_8);

    @Test
    void itIsFoundOnlyByItsSecretAndOnlyWhileItListens() throws Exception {
        try (AccountSocket listening = AccountSocket.listen(secret, AccountSocketTest::greet);
                SocketChannel visitor = AccountSocket.connect(secret)) {
            assertThat(Channels.newInputStream(visitor)).hasContent("welcome");
            assertThatThrownBy(() -> AccountSocket.connect(new byte[16])).isInstanceOf(IOException.class);
        }
        assertThat(AccountSocket.pathOf(secret)).doesNotExist();
    }

    @Test
    void anotherAccountIsTurnedAwayEvenIfTheModeLetsItIn() throws Exception {
        assumeTrue(System.getProperty("user.name").equals("root"), "only root can act as another account");
        assumeTrue(
                Stream.of("socat", "setpriv").allMatch(name -> Files.isExecutable(Path.of("/usr/bin", name))),
                "socat or setpriv is not installed");
        Path path = AccountSocket.pathOf(secret);
        try (AccountSocket listening = AccountSocket.listen(secret, AccountSocketTest::greet)) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                    .isEqualTo("rw-------");
            Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-rw-rw-"));

            assertThat(heardBy("0", path)).isEqualTo("welcome");
            assertThat(heardBy("65534", path)).isEmpty();
        }
    }

    private static String heardBy(String user, Path socket) throws Exception {
        Process process = new ProcessBuilder("setpriv", "--reuid", user, "socat", "-u", "UNIX-CONNECT:" + socket, "-")
                .redirectErrorStream(true)
                .start();
        return new String(process.getInputStream().readAllBytes(), UTF_8);
    }

    private static void greet(SocketChannel visitor) {
        try (visitor) {
            visitor.write(ByteBuffer.wrap("welcome".getBytes(UTF_8)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
