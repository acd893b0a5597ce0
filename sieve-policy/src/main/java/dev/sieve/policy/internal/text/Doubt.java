package dev.sieve.policy.internal.text;

/** Says why text cannot be trusted to the rules, from an offset to the end. The message never quotes the text. */
public final class Doubt extends Exception {
    private final long from;

    public Doubt(long from, String cause) {
        super(cause, null, false, false);
        this.from = from;
    }

    /** Puts a whole document, or a whole part of one, in doubt. */
    public Doubt(String cause) {
        this(0, cause);
    }

    public long from() {
        return from;
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
