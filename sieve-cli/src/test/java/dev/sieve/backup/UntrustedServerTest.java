package dev.sieve.backup;

import static dev.sieve.backup.Backups.SECRET;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.internal.os.Workers;
import dev.sieve.internal.protocol.Peers;
import dev.sieve.rig.Rig;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Looks inside TLS with the server's own key, and so sees every byte that its process gets. */
class UntrustedServerTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final ByteArrayOutputStream heard = new ByteArrayOutputStream();
    private final Backups site = new Backups(rig);

    /** While this is positive, the connection is cut once the server has heard so much. */
    private volatile int cutAt;

    @Test
    void neitherTheServerNorItsStoreGetsPlaintextOrADigestOfIt() throws Exception {
        site.port = listenInFrontOf(rig.serve());
        rig.write("small", SECRET);
        rig.write("large", SECRET.repeat(20_000));
        String source = rig.source() + "/";
        byte[] plain = SECRET.getBytes(ISO_8859_1);
        byte[] paged = ByteBuffer.allocate(plain.length + 16)
                .putLong(0)
                .put(plain)
                .putLong(plain.length)
                .array();
        List<String> telling = new ArrayList<>(List.of(SECRET.substring(0, 12), digest("SHA-256", paged)));

        // Without encryption, this look does find both the text and Sieve's own digest.
        site.remote(0, "send", source, site.at("control"), "--checksum");
        assertThat(heard.toString(ISO_8859_1)).contains(telling);
        heard.reset();

        for (String algorithm : List.of("MD5", "SHA-1", "SHA-256", "SHA-512")) telling.add(digest(algorithm, plain));
        Path out = rig.root().resolve("out");
        for (int run = 0; run < 2; run++) {
            site.remote(0, "send", source, site.at("b"), "--encrypt-to", site.recipient);
            site.remote(0, "verify", source, site.at("b"), "--identity", site.key);
            site.remote(0, "get", site.at("b/"), out, "--identity", site.key, "--checksum");
        }
        site.remote(0, "send", source, site.at("b"), "--encrypt-to", site.recipient, "--remove-source-files");
        assertThat(rig.source()).isEmptyDirectory();
        assertThat(heard.toString(ISO_8859_1)).contains("small.age").doesNotContain(telling);
        assertThat(Rig.filesIn(rig.inbox().resolve("b"))).containsExactly("large.age", "small.age");
        for (String name : Rig.filesIn(rig.inbox().resolve("b")))
            assertThat(Files.readString(rig.inbox().resolve("b/" + name), ISO_8859_1))
                    .doesNotContain(telling);
    }

    @Test
    void anInterruptedFileStartsAgainUnderANewKey() throws Exception {
        site.port = listenInFrontOf(rig.serve());
        rig.write("f", new byte[8 << 20]);
        cutAt = 5 << 20;
        site.remote(3, "send", rig.source() + "/", site.at(""), "--encrypt-to", site.recipient);
        Path partial = rig.inbox().resolve(Rig.filesIn(rig.inbox()).get(0));
        Rig.await("a start is kept", () -> Files.size(partial) > 1 << 20);
        byte[] first = Files.readAllBytes(partial);
        cutAt = 0;
        site.remote(0, "send", rig.source() + "/", site.at(""), "--encrypt-to", site.recipient);
        byte[] second = Files.readAllBytes(rig.inbox().resolve("f.age"));
        for (int at = 1000; at < 1 << 20; at += 1 << 16)
            assertThat(Arrays.copyOfRange(second, at, at + 16)).isNotEqualTo(Arrays.copyOfRange(first, at, at + 16));
        site.remote(0, "verify", rig.source() + "/", site.at(""), "--identity", site.key);
    }

    private static String digest(String algorithm, byte[] content) throws GeneralSecurityException {
        return new String(MessageDigest.getInstance(algorithm).digest(content), 0, 8, ISO_8859_1);
    }

    private int listenInFrontOf(int serverPort) throws Exception {
        ServerSocket front = rig.own(Peers.context(rig.keystore("server"))
                .getServerSocketFactory()
                .createServerSocket(0, 0, InetAddress.getLoopbackAddress()));
        Workers.once("front", () -> {
            try {
                while (!front.isClosed()) {
                    Socket client = front.accept();
                    Socket server = Peers.dial(rig, "client", serverPort);
                    Workers.once("to-server", () -> pass(client, server, true));
                    Workers.once("to-client", () -> pass(server, client, false));
                }
            } catch (IOException | GeneralSecurityException over) {
                // The test has ended.
            }
        });
        return front.getLocalPort();
    }

    private void pass(Socket from, Socket to, boolean record) {
        byte[] buffer = new byte[16 * 1024];
        try (to) {
            to.setTcpNoDelay(true);
            for (int bytes; (bytes = from.getInputStream().read(buffer)) >= 0; ) {
                if (record) heard.write(buffer, 0, bytes);
                if (record && cutAt > 0 && heard.size() > cutAt) return;
                to.getOutputStream().write(buffer, 0, bytes);
            }
        } catch (IOException hungUp) {
            // Either end may hang up.
        }
    }
}
