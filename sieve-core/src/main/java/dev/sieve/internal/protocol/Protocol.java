package dev.sieve.internal.protocol;

/** The numbers that both sides must agree on. Changing one needs a new protocol version. */
public final class Protocol {
    public static final int VERSION = 1;
    public static final int DEFAULT_PORT = 7483;

    /** Of each kind. */
    public static final int MAX_CHANNELS = 64;

    public static final int SESSION_ID_BYTES = 16;
    public static final int MAX_MESSAGE_BYTES = 256 * 1024;

    /** Greetings and signals need no credit, so they are short. */
    public static final int MAX_SIGNAL_BYTES = 2048;

    public static final int MAX_BLOCK_BYTES = 1 << 20;
    public static final int MAX_BLOCK_PIECES = 16 * 1024;
    public static final int MAX_BLOCK_STEPS = 1024;

    /** What the steps of one block may take from old copies. */
    public static final int MAX_BLOCK_COPY_BYTES = 16 << 20;

    public static final int MAX_NAME_BYTES = 4095;
    public static final int MAX_TEXT_BYTES = 1024;
    public static final long MAX_FILE_BYTES = 1L << 60;

    /** Entries that a receiver has asked for and not yet committed, and the length of their names and targets. */
    public static final int MAX_PENDING_ENTRIES = 8192;

    public static final int MAX_PENDING_NAME_CHARS = 4 << 20;

    /** The files and folders that the command of a mirror may name. */
    public static final int MAX_MIRRORED_SOURCES = 100_000;

    /** Files that have begun and not ended. */
    public static final int MAX_OPEN_FILES = 32;

    public static final int MAC_BYTES = 16;
    public static final int DIGEST_BYTES = 32;
    public static final int MAX_RESUME_SEGMENTS = 1024;

    /** The costliest block takes less than three quarters of this, and credit returns by quarters. */
    public static final int MIN_WINDOW_BYTES = 4 << 20;

    /** What a server grants before the session's first turn. Any PUT of the first release fits. */
    public static final int REQUEST_CREDIT_BYTES = 16 * 1024;

    /** What a frame costs on top of its length, so that tiny frames cannot fill the receiver's memory. */
    public static final int FRAME_COST_BYTES = 128;

    /** The cost of the replies, which need no credit, that may wait unread. */
    public static final int MAX_UNREAD_REPLY_BYTES = 4 << 20;

    /** What one TLS key may protect. RFC 8446 allows AES-GCM over five times as much. */
    public static final long MAX_BYTES_PER_KEY = 64L << 30;

    private Protocol() {}
}
