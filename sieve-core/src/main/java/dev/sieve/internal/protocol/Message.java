package dev.sieve.internal.protocol;

/** What a frame on a TLS channel says. Each kind has its writer and its reader side by side. */
public interface Message {
    FrameType type();

    void write(WireWriter out);
}
