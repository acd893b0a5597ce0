package dev.sieve.backup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.cli.Cli;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MissingLinksTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void verifyAdvisesArchiveModeOnlyForALinkThatPointsOutside() throws Exception {
        Files.createSymbolicLink(rig.source().resolve("near"), Path.of("a.txt"));
        Files.createSymbolicLink(rig.source().resolve("far"), Path.of("/etc/absent"));
        int port = rig.serve(server -> server.allowGet(true)).address().getPort();

        Finished checked = Cli.run(
                rig,
                "verify",
                "--keys=" + rig.keystore("client"),
                rig.source() + "/",
                "sieve://localhost:" + port + "/");

        assertThat(checked.exitCode()).isEqualTo(6);
        assertThat(checked.out().lines())
                .contains("missing: near", "missing: far: a link that points outside is sent only with -a");
    }
}
