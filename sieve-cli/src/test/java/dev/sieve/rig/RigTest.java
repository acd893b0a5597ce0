package dev.sieve.rig;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.cli.Cli;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RigTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void aCommandReachesAServerProcessThroughARelay() throws Exception {
        SieveProcess server = SieveProcess.start(
                rig, "serve", rig.inbox(), "--keys", rig.keystore("server"), "--listen", "127.0.0.1:0");
        Relay relay = rig.own(new Relay(server.port(), Relay.UNTOUCHED));
        Path file = rig.write("a.txt", "public <$S>secret<$E>");

        Finished sent = Cli.run(
                rig, "send", "--marked", file, "localhost:", "--port", relay.port(), "--keys", rig.keystore("client"));

        assertThat(sent.exitCode()).as("%s", sent).isZero();
        assertThat(rig.inbox().resolve("a.txt")).hasSameBinaryContentAs(file);
    }
}
