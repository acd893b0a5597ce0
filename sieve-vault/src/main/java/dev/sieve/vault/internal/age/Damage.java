package dev.sieve.vault.internal.age;

import dev.sieve.SieveException;

/** The reasons why a file does not open. Each message speaks of "it"; the caller knows the file's name. */
public final class Damage {
    private static final String RESTORE = "; get another copy";

    private Damage() {}

    public static SieveException wrongKey(String what) {
        return new SieveException(SieveException.Kind.REFUSED, what);
    }

    public static SieveException header(String fault) {
        return of("its header is malformed: " + fault + RESTORE);
    }

    public static SieveException headerCut() {
        return of("its header is truncated" + RESTORE);
    }

    public static SieveException headerAltered() {
        return of("its header was altered" + RESTORE);
    }

    /** The fault completes "its content ". */
    public static SieveException content(String fault) {
        return of("its content " + fault + RESTORE);
    }

    static SieveException armour(String fault) {
        return of("its armour is malformed: " + fault + "; copy the whole text again, unchanged");
    }

    public static SieveException of(String message) {
        return new SieveException(SieveException.Kind.INTEGRITY, message);
    }
}
