package dev.sieve;

/** When a file that the receiver has an older copy of is sent as changes to that copy. Changes travel only inside TLS. */
public enum Delta {
    /** When nothing may travel clear, and the link is long or slow enough for that to be quicker. */
    AUTO,
    ALWAYS,
    NEVER
}
