package dev.sieve.internal.transport;

import java.net.InetSocketAddress;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** Writes addresses as people type them. */
public final class Addresses {
    private Addresses() {}

    public static String format(String host, int port) {
        return (host.indexOf(':') >= 0 ? "[" + host + "]" : host) + ":" + port;
    }

    public static String format(@Nullable SocketAddress address) {
        if (!(address instanceof InetSocketAddress inet)) return "an unknown address";
        if (inet.isUnresolved()) return format(inet.getHostString(), inet.getPort());
        return format(io.netty.util.NetUtil.toAddressString(inet.getAddress()), inet.getPort());
    }
}
