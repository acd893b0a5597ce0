package dev.sieve.http.internal.server;

import io.netty.channel.Channel;
import java.util.LinkedHashSet;
import java.util.Set;

/** Counts connections. When all places are taken, the one that has waited longest for a request makes way. */
final class ConnectionLimit {
    private final int most;
    private final Set<Channel> idle = new LinkedHashSet<>();
    private int taken;

    ConnectionLimit(int most) {
        this.most = most;
    }

    /** Says false only if every place has a request under way. Otherwise the caller must {@link #leave}. */
    synchronized boolean take() {
        if (taken >= most) {
            if (idle.isEmpty()) return false;
            Channel oldest = idle.iterator().next();
            idle.remove(oldest);
            var unused = oldest.close();
        }
        taken++;
        return true;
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
