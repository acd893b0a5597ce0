package dev.sieve.watch;

import static dev.sieve.FileResult.Status.FAILED;
import static dev.sieve.FileResult.Status.SENT;
import static dev.sieve.FileResult.Status.SKIPPED;
import static dev.sieve.watch.Watching.drop;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sieve.FileResult;
import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.client.watch.WatcherBuilder;
import dev.sieve.rig.Relay;
import dev.sieve.rig.Rig;
import dev.sieve.server.ServerListener;
import dev.sieve.server.ServerListener.Client;
import dev.sieve.server.SieveServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WatchFaultsTest {
    @RegisterExtension
    final Rig rig = new Rig();

    /** What a hook would be run for. */
    private final List<String> stored = new CopyOnWriteArrayList<>();

    private SieveServer serve(int port) throws SieveException {
        ServerListener recorder = new ServerListener() {
            @Override
            public void onReceived(Client client, FileResult result, Path file) {
                if (file != null) stored.add(result.path());
            }
        };
        return rig.serve(server -> server.listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), port))
                .onExists(OnExists.VERSION)
                .listener(recorder));
    }

    private int serve() throws SieveException {
        return serve(0).address().getPort();
    }

    private void assertStoredOnce(String... names) throws Exception {
        Rig.await("the server's records", () -> stored.size() >= names.length);
        assertThat(stored).containsExactlyInAnyOrder(names);
        assertThat(Rig.filesIn(rig.inbox())).containsExactlyInAnyOrder(names);
    }

    @Test
    void aServerThatIsDownAtTheStartOrRestartsLosesNothing() throws Exception {
        int port = rig.reservePort();
        rig.write("a", "a");
        Watching watching = Watching.start(rig, port);
        watching.until("a note", () -> !watching.notes.isEmpty());
        SieveServer first = serve(port);
        watching.await("a", SENT, 1);

        first.close();
        drop(rig, "b", "b");
        serve(port);
        watching.await("b", SENT, 1);
        assertStoredOnce("a", "b");
        assertThat(watching.notes.get(0)).startsWith("cannot reach").endsWith("keeps trying");
    }

    @Test
    void aLostAcknowledgementDoesNotStoreTwice() throws Exception {
        Relay relay = rig.own(new Relay(serve(), (flow, from, to) -> {
            byte[] buffer = new byte[65536];
            for (int length = from.read(buffer); length > 0; length = from.read(buffer)) {
                if (flow.connection() == 0
                        && !flow.toServer()
                        && Files.exists(rig.inbox().resolve("a"))) return;
                to.write(buffer, 0, length);
            }
        }));
        Watching watching = Watching.start(rig, relay.port());
        watching.deliver("first", "x");
        drop(rig, "a", "a");
        watching.await("a", SKIPPED, 1);
        assertStoredOnce("first", "a");
    }

    @Test
    void anIdleSessionThatHasDiedInSilenceIsReplaced() throws Exception {
        Set<Integer> opened = ConcurrentHashMap.newKeySet();
        Set<Integer> silent = ConcurrentHashMap.newKeySet();
        Relay relay = rig.own(new Relay(serve(), (flow, from, to) -> {
            opened.add(flow.connection());
            byte[] buffer = new byte[65536];
            for (int length = from.read(buffer); length > 0; length = from.read(buffer)) {
                if (!silent.contains(flow.connection())) to.write(buffer, 0, length);
            }
        }));
        Watching watching = Watching.start(rig, relay.port(), client -> client.timeout(Duration.ofSeconds(2)), w -> w);
        // So short a time-out may end a sound session too, and the next one then skips what that has stored.
        drop(rig, "a", "a");
        watching.until("a arrives", () -> watching.count("a", SENT) + watching.count("a", SKIPPED) > 0);
        silent.addAll(opened);
        drop(rig, "b", "b");
        watching.until("b arrives", () -> watching.count("b", SENT) + watching.count("b", SKIPPED) > 0);
        assertStoredOnce("a", "b");
    }

    @Test
    void aRestartedWatcherSendsOnlyWhatIsNew() throws Exception {
        int port = serve();
        try (Watching first = Watching.start(rig, port)) {
            first.deliver("d/a", "a");
        }
        drop(rig, "b", "b");
        Watching second = Watching.start(rig, port);
        second.await("d/a", SKIPPED, 1);
        second.await("b", SENT, 1);
        assertStoredOnce("d/a", "b");
    }

    @Test
    void aStateFileSparesAReceiverThatMovesFilesAway() throws Exception {
        int port = serve();
        UnaryOperator<WatcherBuilder> remembering =
                watcher -> watcher.stateFile(rig.root().resolve("state"));
        try (Watching first = Watching.start(rig, port, client -> client, remembering)) {
            first.deliver("kept", "a");
            first.deliver("changed", "a");
        }
        for (String name : List.of("kept", "changed")) Files.delete(rig.inbox().resolve(name));
        drop(rig, "changed", "b");
        Watching second = Watching.start(rig, port, client -> client, remembering);
        second.await("changed", SENT, 1);
        second.deliver("last", "x");
        assertThat(Rig.filesIn(rig.inbox())).containsExactly("changed", "last");
    }

    @Test
    void aFileThatFailsHoldsNoOtherBackAndArrivesOnceItCan() throws Exception {
        Files.createDirectory(rig.inbox().resolve("a"));
        rig.write("a", "a");
        Watching watching = Watching.start(rig, serve());
        watching.await("a", FAILED, 1);
        watching.deliver("b", "b");
        Files.delete(rig.inbox().resolve("a"));
        watching.await("a", SENT, 1);
        assertThat(watching.count("a", FAILED)).isEqualTo(1);
        assertStoredOnce("a", "b");
    }

    @Test
    void aRefusalEndsItEvenWithNothingToSend() throws Exception {
        int port = rig.serve(server -> server.allow("somebody-else")).address().getPort();
        assertThatThrownBy(Watching.start(rig, port).run::get)
                .cause()
                .isInstanceOfSatisfying(
                        SieveException.class, e -> assertThat(e.kind()).isEqualTo(SieveException.Kind.REFUSED));
    }
}
