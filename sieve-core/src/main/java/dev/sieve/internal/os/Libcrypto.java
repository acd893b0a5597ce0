package dev.sieve.internal.os;

import java.util.List;

/** The system's OpenSSL. */
public final class Libcrypto {
    private static final List<String> NAMES = List.of("libcrypto.so.3", "libcrypto.so.1.1");

    private Libcrypto() {}

    /** Binds the native methods of a class, and says whether the library has them all. */
    public static boolean bind(Class<?> calls) {
        return Platform.bind(calls, NAMES);
    }

    public static void check(int result) {
        if (result != 1) throw new IllegalStateException("a call into OpenSSL failed");
    }
}
