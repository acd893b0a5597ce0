package dev.sieve.internal.protocol;

/** The two ends of a session. The client is the one that dials. */
public enum Role {
    CLIENT,
    SERVER;

    Role peer() {
        return this == CLIENT ? SERVER : CLIENT;
    }

    /** Returns the word that keys are derived with, and that messages use. */
    String label() {
        return this == CLIENT ? "client" : "server";
    }
}
