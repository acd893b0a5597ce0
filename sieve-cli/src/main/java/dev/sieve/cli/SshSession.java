package dev.sieve.cli;

import dev.sieve.cli.output.Terminal;
import dev.sieve.cli.process.Interruption;
import dev.sieve.internal.os.StandardPipes;
import dev.sieve.internal.transport.Addresses;
import dev.sieve.internal.transport.Streams;
import dev.sieve.server.PipeServer;
import dev.sieve.server.ServerBuilder;
import dev.sieve.server.ServerListener;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What sshd runs at the far end: one session on the standard streams. It has no options, so it starts quickly. */
final class SshSession {
    /** Gives a session's choices. A connection that only joins a session needs none. */
    interface Choices {
        ServerBuilder get() throws IOException;
    }

    private SshSession() {}

    /** Serves a client that has the rights of the account. */
    static int runUnconfined(Terminal terminal) throws IOException, InterruptedException {
        return run(terminal, () -> PipeServer.builderForAccount(home(terminal)));
    }

    static int run(Terminal terminal, Choices choices) throws IOException, InterruptedException {
        try (PipeServer server =
                PipeServer.accept(Streams.reading(terminal.in()), Streams.writing(terminal.rawOut()))) {
            if (server == null) return 0;
            Preload.startForPipe();
            StandardPipes.enlarge();
            Preload.await();
            try (Interruption onSignal = new Interruption(server::close)) {
                server.serve(choices.get(), client(terminal));
            }
            return 0;
        }
    }

    /** It is the current folder, as with rsync. If that is still where sshd starts a command, HOME has the last word. */
    private static Path home(Terminal terminal) throws IOException {
        Path current = Path.of("").toAbsolutePath();
        Path ofAccount = Path.of(System.getProperty("user.home"));
        Path named = Path.of(terminal.environment().getOrDefault("HOME", ""));
        boolean unmoved = Files.isDirectory(ofAccount) && Files.isSameFile(current, ofAccount);
        return unmoved && Files.isDirectory(named) ? named : current;
    }

    private static ServerListener.Client client(Terminal terminal) {
        String[] ends =
                terminal.environment().getOrDefault("SSH_CONNECTION", "").split(" ", -1);
        boolean known = ends.length > 1 && ends[1].matches("[0-9]{1,5}");
        return new ServerListener.Client(
                System.getProperty("user.name"),
                known ? Addresses.format(ends[0], Integer.parseInt(ends[1])) : "a pipe");
    }
}
