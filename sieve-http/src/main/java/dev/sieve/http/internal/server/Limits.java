package dev.sieve.http.internal.server;

import java.time.Duration;

/**
 * What clients may hold.
 *
 * @param connections one more takes the place of the longest idle, or is closed at once if none is
 * @param request the time for a whole request to arrive, from the connection's start or the last reply
 * @param stall the time for a client to take one piece of a reply; a paused player takes none
 */
public record Limits(int connections, Duration request, Duration stall) {
    public static final Limits DEFAULT = new Limits(2048, Duration.ofSeconds(30), Duration.ofMinutes(10));

    /** Room for a name of 4,096 bytes with each of them escaped. */
    static final int REQUEST_LINE_BYTES = 16 << 10;

    static final int HEADER_BYTES = 16 << 10;
    static final int HEADERS = 100;
    static final int PIPELINED_REQUESTS = 16;
}
