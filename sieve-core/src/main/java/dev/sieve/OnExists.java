package dev.sieve;

/** What a receiver does when a name is taken by a file that differs from the one offered. */
public enum OnExists {
    /** The new file takes the name, atomically. */
    REPLACE,
    /** The old file stays, and the new one is reported as skipped. */
    KEEP,
    /** The new file takes the name, and the old one becomes {@code NAME.~N~}. */
    VERSION
}
