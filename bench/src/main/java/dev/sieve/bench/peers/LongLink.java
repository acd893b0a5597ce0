package dev.sieve.bench.peers;

import static dev.sieve.bench.process.Programs.words;

import dev.sieve.bench.Cleanup;
import dev.sieve.bench.Scratch;
import dev.sieve.bench.process.Programs;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Two new network namespaces, joined by nothing but a link with delay, a rate and loss. It carries packets, so TCP's
 * windows and congestion control act as on a real one. It does the work of netem, which not every kernel has.
 */
final class LongLink implements Network, Closeable {
    private static final String CLIENT_ADDRESS = "192.0.2.1";
    private static final String SERVER_ADDRESS = "192.0.2.2";

    /** Linux's usual buffers, whatever this machine is tuned to. No copy may profit from what an earlier one learnt. */
    private static final String TCP_SETTINGS = "cd /proc/sys/net/ipv4; echo 4096 131072 6291456 >tcp_rmem;"
            + " echo 4096 16384 4194304 >tcp_wmem; echo 1 >tcp_no_metrics_save";

    private final String near = "sieve-bench-" + UUID.randomUUID();
    private final String far = near + "-far";
    private final Scratch logs;
    private final List<String> namespaces = new ArrayList<>();
    private final List<Tun> devices = new ArrayList<>();
    private final List<DelayLine> directions = new ArrayList<>();

    LongLink(LinkShape shape, int mtu) throws IOException {
        Programs.require("ip");
        logs = new Scratch(Scratch.memory());
        Cleanup.register(this);
        try {
            Tun client = addEnd(near, CLIENT_ADDRESS, mtu);
            Tun server = addEnd(far, SERVER_ADDRESS, mtu);
            directions.add(new DelayLine(client, server, shape, mtu));
            directions.add(new DelayLine(server, client, shape, mtu));
        } catch (IOException e) {
            close();
            throw new IOException("cannot make the link, which needs root: " + e.getMessage(), e);
        }
    }

    private Tun addEnd(String namespace, String address, int mtu) throws IOException {
        ip(words("netns add %s", namespace));
        namespaces.add(namespace);
        Tun device = Tun.createIn(Path.of("/var/run/netns", namespace));
        devices.add(device);
        ip(words("-n %s address add %s/24 dev %s", namespace, address, Tun.NAME));
        ip(words("-n %s link set %s mtu %s txqueuelen 10000 up", namespace, Tun.NAME, mtu));
        ip(words("-n %s link set lo up", namespace));
        ip(words("netns exec %s sh -ec %s", namespace, TCP_SETTINGS));
        return device;
    }

    @Override
    public String serverAddress() {
        return SERVER_ADDRESS;
    }

    @Override
    public List<String> atClient(List<String> command) {
        return ipCommand(words("netns exec %s", near), command);
    }

    @Override
    public List<String> atServer(List<String> command) {
        return ipCommand(words("netns exec %s", far), command);
    }

    String congestionControl() throws IOException {
        return ip(words("netns exec %s cat /proc/sys/net/ipv4/tcp_congestion_control", near))
                .strip();
    }

    /** Returns the bytes of all packets so far, in both directions and with their headers. */
    long carriedBytes() throws IOException {
        String counters = "/sys/class/net/" + Tun.NAME + "/statistics/";
        return ip(words("netns exec %s cat %s %s", near, counters + "rx_bytes", counters + "tx_bytes"))
                .lines()
                .mapToLong(Long::parseLong)
                .sum();
    }

    private String ip(List<String> arguments) throws IOException {
        return Programs.run(ipCommand(arguments, List.of()), logs.path());
    }

    private static List<String> ipCommand(List<String> arguments, List<String> more) {
        List<String> ip = List.of(Programs.find("ip").orElseThrow().toString());
        return Stream.of(ip, arguments, more).flatMap(List::stream).toList();
    }

    @Override
    public synchronized void close() throws IOException {
        Cleanup.forget(this);
        try (logs) {
            // Deleting a device wakes the thread that reads it.
            for (int i = 0; i < devices.size(); i++) ip(words("-n %s link delete %s", namespaces.get(i), Tun.NAME));
            for (DelayLine direction : directions) direction.stop();
            devices.forEach(Tun::close);
            for (String namespace : namespaces) ip(words("netns delete %s", namespace));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while taking the link down");
        } finally {
            devices.clear();
            namespaces.clear();
        }
    }
}
