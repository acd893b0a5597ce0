package dev.sieve.internal.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sieve.TransferReport;
import dev.sieve.internal.transport.Transport;
import dev.sieve.mark.Marking;
import dev.sieve.rig.Rig;
import dev.sieve.transfer.Letter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Native libraries against the JDK, and CPUs with AES against those without. */
class InteropTest {
    private static final List<Boolean> BOTH = List.of(true, false);

    @RegisterExtension
    final Rig rig = new Rig();

    @ParameterizedTest(name = "server: native {0}, AES {1}")
    @CsvSource({"true, true", "true, false", "false, true", "false, false"})
    void everyKindOfClientReachesThisKindOfServer(boolean serverNative, boolean serverAes) throws Exception {
        FrameMac.loadNative(); // Or so little text would never be worth loading it for.
        int port = rig.serve(server -> server.transport(transport(serverNative, serverAes)))
                .address()
                .getPort();
        Letter letter = Letter.random(new Random(1), 20, 40_000);
        Path file = rig.write("letter", letter.text());

        for (boolean clientNative : BOTH) {
            for (boolean clientAes : BOTH) {
                String name = "native-" + clientNative + "-aes-" + clientAes;
                TransferReport report = rig.client(
                                port,
                                client -> client.transport(transport(clientNative, clientAes))
                                        .marking(Marking.tags())
                                        .secureChannels(2))
                        .send(file, name);

                assertThat(report.secureBytes()).as(name).isEqualTo(letter.secureBytes());
                assertThat(Files.mismatch(file, rig.inbox().resolve(name)))
                        .as(name)
                        .isEqualTo(-1);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"true, true, GMAC", "true, false, CHACHA20_POLY1305", "false, true, CHACHA20_POLY1305"})
    void gmacIsChosenOnlyIfBothSidesHaveAes(boolean serverAes, boolean clientAes, MacSuite suite) throws Exception {
        int port = rig.serve(server -> server.transport(transport(true, serverAes)))
                .address()
                .getPort();
        Greeting.Hello hello =
                new Greeting.Hello(Protocol.VERSION, Protocol.VERSION, clientAes ? Set.of(Feature.FAST_AES) : Set.of());

        Greeting.Welcome welcome = (Greeting.Welcome) Peers.greet(Peers.dial(rig, "client", port), hello);

        assertThat(welcome.suite()).isEqualTo(suite);
    }

    /** Without this, all the pairings above could be the JDK against itself. */
    @Test
    void theTwoTransportsReallyDiffer() {
        assertThat(transport(false, true).describe()).contains("sockets: NIO", "TLS: JDK", "plain frames: GMAC, JDK");
        assumeTrue(System.getProperty("os.name").equals("Linux"), "the native transport is for Linux");
        assertThat(String.join("\n", transport(true, false).describe()))
                .contains("epoll", "BoringSSL", "ChaCha20-Poly1305, native");
    }

    private static Transport transport(boolean nativeAllowed, boolean fastAes) {
        return new Transport(nativeAllowed, fastAes, UnaryOperator.identity());
    }
}
