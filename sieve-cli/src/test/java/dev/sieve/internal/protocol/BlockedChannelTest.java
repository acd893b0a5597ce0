package dev.sieve.internal.protocol;

import static dev.sieve.transfer.Sends.assertDone;
import static dev.sieve.transfer.Sends.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.rig.Finished;
import dev.sieve.rig.Relay;
import dev.sieve.rig.Rig;
import dev.sieve.transfer.Sends;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Firewalls that let one kind of channel through. */
class BlockedChannelTest {
    private static final String PUBLIC = "for all to see";
    private static final String SECRET = "for nobody to see";

    @RegisterExtension
    final Rig rig = new Rig();

    private Path file;

    @BeforeEach
    void write() throws IOException {
        file = rig.write("a.txt", PUBLIC + "<$S>" + SECRET + "<$E>");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void withPlainChannelsBlockedTheFileGoesOverTls(boolean silently) throws Exception {
        Tap tap = new Tap(blocking(false, silently));

        assertWentOverTls(Sends.send(rig, rig.own(new Relay(rig.serve(), tap)).port(), "--marked", file));

        assertThat(tap.found(PUBLIC, SECRET)).isEmpty();
    }

    @Test
    void withPlainChannelsRefusedTheFileGoesOverTls() throws Exception {
        int closed = Sends.closedPort(rig);
        int port = rig.serve(server -> server.advertise("localhost", closed))
                .address()
                .getPort();

        Finished sent = Sends.send(rig, port, "--marked", "--plain-channels", 3, file);

        assertWentOverTls(sent);
        assertThat(sent.err()).contains("refused");
    }

    @Test
    void thePlainChannelsThatGetThroughAreUsed() throws Exception {
        Relay relay = rig.own(new Relay(rig.serve(), (flow, from, to) -> {
            if (!flow.secure() && flow.toServer()) {
                byte[] opening = from.readNBytes(PlainJoin.OPENING_BYTES);
                if (PlainJoin.read(opening).lane() == Lane.of(false, 2)) return;
                to.write(opening);
            }
            from.transferTo(to);
        }));

        Finished sent =
                assertDone(Sends.send(rig, relay.port(), "--marked", "--split", "es", "--plain-channels", 3, file));

        assertThat(sent.err()).hasLineCount(1).contains("only 2 are used");
        assertThat(sent.out()).contains(PUBLIC.length() + " B clear");
        assertThat(rig.inbox().resolve("a.txt")).hasSameBinaryContentAs(file);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void withTlsBlockedNothingIsSent(boolean silently) throws Exception {
        Tap tap = new Tap(blocking(true, silently));
        Relay relay = rig.own(new Relay(rig.serve(), tap));

        Finished sent = Sends.send(rig, relay.port(), "--public", "--plain-channels", 2, "--timeout", "2s", file);

        assertFails(sent, 3, "localhost:" + relay.port());
        assertThat(tap.recordings(false, true)).isEmpty();
        assertThat(tap.found(PUBLIC, SECRET)).isEmpty();
        assertThat(rig.inbox()).isEmptyDirectory();
    }

    private void assertWentOverTls(Finished sent) {
        assertDone(sent);
        assertThat(sent.err()).hasLineCount(1).contains("a plain channel is blocked", "everything goes over TLS");
        assertThat(sent.out()).contains("encrypted (100%), 0 B clear");
        assertThat(rig.inbox().resolve("a.txt")).hasSameBinaryContentAs(file);
    }

    private static Relay.Pump blocking(boolean secure, boolean silently) {
        return (flow, from, to) -> {
            if (flow.secure() != secure) from.transferTo(to);
            else if (silently) from.transferTo(OutputStream.nullOutputStream());
        };
    }
}
