package dev.sieve.http.internal.server;

import dev.sieve.internal.transport.Acceptor;
import java.time.Duration;

/**
 * What clients may hold.
 *
 * @param connections one more takes the place of the longest idle or paused, or gets 503 if there is none
 * @param replies how many may hold buffers at once; one more takes the place of the longest paused, or waits
 * @param request the time for a whole request to arrive, from the connection's start or the last reply
 * @param queue the time that a request waits for its turn before it gets 503
 * @param pause a client that has not taken one piece of a reply in this time counts as paused
 * @param stall the time after which a paused client is dropped even if nobody needs its place
 */
public record Limits(int connections, int replies, Duration request, Duration queue, Duration pause, Duration stall) {
    /** A piece, its copy under TLS, and the buffers of the store and the cipher. */
    private static final int BYTES_PER_REPLY = 1 << 20;

    /** A socket, and a file that may be open twice. The fourth leaves room for the rest of the process. */
    private static final int DESCRIPTORS_PER_CONNECTION = 4;

    public static final Limits DEFAULT = new Limits(
            Acceptor.affordable(2048, DESCRIPTORS_PER_CONNECTION), Duration.ofSeconds(30), Duration.ofMinutes(10));

    static final int OVERFLOW_CONNECTIONS = 16;

    /** Room for a name of 4,096 bytes with each of them escaped. */
    static final int REQUEST_LINE_BYTES = 16 << 10;

    static final int HEADER_BYTES = 16 << 10;
    static final int HEADERS = 100;
    static final int PIPELINED_REQUESTS = 16;

    /** Allows as many replies as the JVM's memory holds. */
    public Limits(int connections, Duration request, Duration stall) {
        this(
                connections,
                (int) Math.min(connections, Runtime.getRuntime().maxMemory() / BYTES_PER_REPLY),
                request,
                Duration.ofSeconds(10),
                Duration.ofSeconds(2),
                stall);
    }
}
