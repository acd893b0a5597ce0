package dev.sieve.http.internal.server;

import io.netty.channel.Channel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/** Counts the replies that hold buffers. While requests wait for a place, the clients that paused first are dropped. */
final class ReplyLimit {
    /** The newest comes first, because in a crowd its client is the likeliest to be still there. */
    private final Deque<Runnable> waiting = new ArrayDeque<>();

    private final Set<Channel> paused = new LinkedHashSet<>();
    private final Set<Channel> evicted = new HashSet<>();
    private int free;

    ReplyLimit(int most) {
        free = most;
    }

    /** Takes a place and says true, or else runs {@code onTurn} on some thread once it has taken one. */
    synchronized boolean take(Runnable onTurn) {
        if (free > 0) {
            free--;
            return true;
        }
        waiting.push(onTurn);
        makeRoom();
        return false;
    }

    /** Says false if its turn has come already. */
    synchronized boolean cancel(Runnable onTurn) {
        return waiting.remove(onTurn);
    }

    synchronized void setPaused(Channel channel, boolean value) {
        if (value) paused.add(channel);
        else paused.remove(channel);
        makeRoom();
    }

    synchronized void leave(Channel channel) {
        paused.remove(channel);
        evicted.remove(channel);
        if (waiting.isEmpty()) free++;
        else waiting.pop().run();
    }

    private void makeRoom() {
        while (evicted.size() < waiting.size() && !paused.isEmpty()) {
            Channel oldest = paused.iterator().next();
            paused.remove(oldest);
            evicted.add(oldest);
            ConnectionLimit.evict(oldest);
        }
    }
}
