package dev.sieve.http.internal.server;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import java.util.LinkedHashSet;
import java.util.Set;

/** Counts connections. When all places are taken, the one that has been idle or paused longest makes way. */
final class ConnectionLimit {
    private final int most;
    private final Set<Channel> idle = new LinkedHashSet<>();
    private int taken;

    ConnectionLimit(int most) {
        this.most = most;
    }

    /** Says false only if every place has a reply that is moving. Otherwise the caller must {@link #leave}. */
    synchronized boolean take() {
        if (taken >= most) {
            if (idle.isEmpty()) return false;
            Channel oldest = idle.iterator().next();
            idle.remove(oldest);
            evict(oldest);
        }
        taken++;
        return true;
    }

    /** Closes beneath TLS, whose closing message would wait for a client that is not reading. */
    static void evict(Channel channel) {
        ChannelHandlerContext first = channel.pipeline().firstContext();
        var unused = first == null ? channel.close() : first.close();
    }

    synchronized void setIdle(Channel channel, boolean value) {
        if (value) idle.add(channel);
        else idle.remove(channel);
    }

    synchronized void leave(Channel channel) {
        idle.remove(channel);
        taken--;
    }
}
