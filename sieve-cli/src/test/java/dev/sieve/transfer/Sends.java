package dev.sieve.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.cli.Cli;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs {@code sieve send}, and checks how a command fails. */
public final class Sends {
    private Sends() {}

    /** Sends into the served folder with the rig's client keys. */
    public static Finished send(Rig rig, int port, Object... arguments) {
        return Cli.run(rig, line(rig, port, "", arguments));
    }

    /** Sends standard input as the file {@code name}. */
    public static Finished pipe(Rig rig, int port, byte[] input, String name, Object... flags) {
        Object[] arguments = Stream.concat(Stream.of(flags), Stream.of("-")).toArray();
        return Cli.run(Map.of("HOME", rig.root().toString()), input, line(rig, port, name, arguments));
    }

    public static Object[] line(Rig rig, int port, String path, Object... arguments) {
        List<Object> line = new ArrayList<>(List.of("send", "--keys", rig.keystore("client")));
        Collections.addAll(line, arguments);
        line.add("sieve://localhost:" + port + "/" + path);
        return line.toArray();
    }

    public static Finished assertDone(Finished finished) {
        assertThat(finished.exitCode()).as("%s", finished).isZero();
        return finished;
    }

    /** Checks for the exit code and one line: the cause, a semicolon, the next step. */
    public static void assertFails(Finished finished, int exitCode, String... words) {
        assertThat(finished.exitCode()).as("%s", finished).isEqualTo(exitCode);
        assertThat(finished.err()).matches("sieve: .+; .+\n").contains(words).doesNotContain("Exception", "null");
        assertThat(finished.out()).isEmpty();
    }

    /** Returns a port that refuses connections, and that nobody else can take while the test runs. */
    public static int closedPort(Rig rig) throws IOException {
        Socket holder = rig.own(new Socket());
        holder.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        return holder.getLocalPort();
    }
}
