package dev.sieve.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.client.SieveClient;
import dev.sieve.rig.Rig;
import java.io.IOException;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TurnsTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void anIdleSessionGivesItsTurnToAWaitingClientAndComesBack() throws IOException {
        int port = rig.serve(server -> server.maxSessions(1)).address().getPort();
        SieveClient idle = rig.client(port, UnaryOperator.identity());
        idle.send(rig.write("first", "1"), "");

        try (SieveClient other = rig.client(port, UnaryOperator.identity())) {
            other.send(rig.write("second", "2"), "");
        }
        idle.send(rig.write("third", "3"), "");

        assertThat(Rig.filesIn(rig.inbox())).containsExactly("first", "second", "third");
    }
}
