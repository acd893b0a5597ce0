package dev.sieve.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.client.SieveClient;
import dev.sieve.mark.Marking;
import dev.sieve.rig.Rig;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A client keeps its session between requests, and channels that are idle meanwhile do not always last. */
class KeptSessionTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final ExecutorService threads = Executors.newCachedThreadPool();

    private record Forwarded(Socket client, Future<Long> untilItHangsUp) {}

    @Test
    void aChannelThatAProxyClosedWhileIdleDoesNotFailTheNextRequest() throws Exception {
        rig.own(threads::shutdownNow);
        ServerSocket proxy = rig.own(new ServerSocket(0, 0, InetAddress.getLoopbackAddress()));
        int port = rig.serve(server -> server.advertise("localhost", proxy.getLocalPort()))
                .address()
                .getPort();
        SieveClient client = rig.client(port, choices -> choices.marking(Marking.allPublic()));
        Future<Forwarded> first = threads.submit(() -> forward(proxy, port));
        client.send(rig.write("first", "one"), "");

        first.get().client().shutdownOutput();
        first.get().untilItHangsUp().get();
        Future<Forwarded> second = threads.submit(() -> forward(proxy, port));

        assertThat(client.send(rig.write("second", "two"), "").plainBytes()).isEqualTo(3);
        assertThat(second.get().client().isConnected()).isTrue();
        assertThat(rig.inbox().resolve("second")).hasContent("two");
    }

    private Forwarded forward(ServerSocket proxy, int port) throws IOException {
        Socket client = rig.own(proxy.accept());
        Socket server = rig.own(new Socket(InetAddress.getLoopbackAddress(), port));
        Future<Long> unused = threads.submit(() -> server.getInputStream().transferTo(client.getOutputStream()));
        return new Forwarded(
                client, threads.submit(() -> client.getInputStream().transferTo(server.getOutputStream())));
    }
}
