package dev.sieve.internal.protocol;

/** The number by which a layout names a channel: 0 to 63 are TLS channels, 64 to 127 plain ones. */
public final class Lane {
    /** The first TLS channel, which also carries every message. */
    public static final int CONTROL = 0;

    public static final int COUNT = 2 * Protocol.MAX_CHANNELS;

    private Lane() {}

    public static int of(boolean secure, int index) {
        return secure ? index : Protocol.MAX_CHANNELS + index;
    }

    public static boolean isSecure(int lane) {
        return lane < Protocol.MAX_CHANNELS;
    }

    public static String describe(int lane) {
        return (isSecure(lane) ? "TLS channel " : "plain channel ") + lane % Protocol.MAX_CHANNELS;
    }
}
