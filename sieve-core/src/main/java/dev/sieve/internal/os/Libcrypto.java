package dev.sieve.internal.os;

/** The system's OpenSSL. */
final class Libcrypto {

    private Libcrypto() {}

    /** Binds the native methods of a class, and says whether the library has them all. */
    static boolean bind(Class<?> calls) {
        return Platform.bind(calls, Platform.LIBCRYPTO);
    }

    static void check(int result) {
        if (result != 1) throw new IllegalStateException("a call into OpenSSL failed");
    }
}
