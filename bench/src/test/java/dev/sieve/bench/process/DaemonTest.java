package dev.sieve.bench.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(value = OS.LINUX, disabledReason = "needs Linux")
class DaemonTest {
    @Test
    void aFreePortIsKeptForAServerThatReusesAddresses() throws IOException {
        int port = Daemon.freePort();
        assertThatThrownBy(() -> listen(port, false)).isInstanceOf(BindException.class);
        assertThat(listen(port, true)).isEqualTo(port);
    }

    private static int listen(int port, boolean reuse) throws IOException {
        try (ServerSocket socket = new ServerSocket()) {
            socket.setReuseAddress(reuse);
            socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            return socket.getLocalPort();
        }
    }
}
