package dev.sieve.compatibility;

import static dev.sieve.compatibility.Build.CURRENT;
import static dev.sieve.compatibility.Build.RELEASE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The release knows no views, so whoever asks for one is told which end to upgrade. */
class InspectionCompatibilityTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void theReleasesServerIsSentNothing() throws Exception {
        int port = RELEASE.start(rig, "serve", rig.inbox(), "--keys", rig.keystore("server"), "--listen=127.0.0.1:0")
                .port();
        assertRefused(CURRENT, port, "--inspectable", "upgrade the server");
    }

    @Test
    void theReleasesClientIsRefused() throws Exception {
        int port =
                rig.serve(server -> server.requireInspectable(true)).address().getPort();
        assertRefused(RELEASE, port, "--quiet", "upgrade the client");
    }

    private void assertRefused(Build client, int port, String flag, String advice) throws Exception {
        Path letter = rig.write("letter", "a <$S>b<$E> c");
        Finished sent = client.attempt(
                rig,
                "send",
                "--keys",
                rig.keystore("client"),
                letter,
                "sieve://localhost:" + port + "/",
                "--marked",
                flag);
        assertThat(sent.exitCode()).as("%s", sent).isEqualTo(4);
        assertThat(sent.err()).contains(advice);
        assertThat(Rig.filesIn(rig.inbox())).isEmpty();
    }
}
