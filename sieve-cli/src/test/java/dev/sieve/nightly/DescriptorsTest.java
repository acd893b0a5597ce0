package dev.sieve.nightly;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.cli.Cli;
import dev.sieve.edge.Owner;
import dev.sieve.edge.Wire;
import dev.sieve.rig.Rig;
import dev.sieve.rig.SieveProcess;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Servers that are short of file descriptors. */
class DescriptorsTest {
    private static final int LIMIT = 400;

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void theTransferServerAndItsMetricsOutliveAShortage() throws Exception {
        int metrics = rig.reservePort();
        SieveProcess server = SieveProcess.under(
                limited(),
                rig,
                "serve",
                rig.inbox(),
                "--keys",
                rig.keystore("server"),
                "--listen=127.0.0.1:0",
                "--metrics=" + metrics);
        int port = server.port();

        exhaust(server, metrics, port);

        assertThat(rig.own(new Wire(metrics)).get("/metrics").status()).isEqualTo(200);
        crowd(port);
        assertThat(Cli.run(
                                rig,
                                "send",
                                rig.write("a", "a"),
                                "sieve://localhost:" + port + "/",
                                "--keys",
                                rig.keystore("client"),
                                "--timeout",
                                "20s")
                        .exitCode())
                .isZero();
    }

    @Test
    void theHttpServerOutlivesAShortage() throws Exception {
        Owner owner = new Owner(rig);
        owner.store("a", new byte[] {7});
        SieveProcess server = SieveProcess.under(limited(), rig, "vault", "serve", rig.inbox(), "-i", owner.key);
        Rig.await("it listens", () -> server.outputSoFar().endsWith("\n"));
        URI url = URI.create(server.outputSoFar().strip().replace("listening on ", ""));

        exhaust(server, url.getPort());

        crowd(url.getPort());
        assertThat(rig.own(new Wire(url.getPort())).get(url.getPath() + "/a").body())
                .containsExactly(7);
    }

    private static List<String> limited() throws InterruptedException {
        return Programs.prefix("prlimit", "--nofile=" + LIMIT);
    }

    /** Leaves the server no descriptor until it has failed to accept, and has said so. */
    private void exhaust(SieveProcess server, int... ports) throws Exception {
        Programs.run("prlimit", "--pid", server.process().pid(), "--nofile=3:");
        for (int port : ports) rig.own(new Wire(port));
        Rig.await("a warning", () -> server.errorsSoFar().contains("oo many open files"));
        Programs.run("prlimit", "--pid", server.process().pid(), "--nofile=" + LIMIT + ":");
    }

    /** Holds more idle connections than the server has descriptors. */
    private void crowd(int port) throws IOException {
        for (int i = 0; i < LIMIT + 50; i++) rig.own(new Wire(port));
    }
}
