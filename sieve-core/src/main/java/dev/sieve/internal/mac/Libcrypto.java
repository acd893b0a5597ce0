package dev.sieve.internal.mac;

import com.sun.jna.Native;
import java.util.List;

/** The system's OpenSSL. */
final class Libcrypto {
    private static final List<String> NAMES = List.of("libcrypto.so.3", "libcrypto.so.1.1");

    private Libcrypto() {}

    /** Binds the native methods of a class, and says whether the library has them all. */
    static boolean bind(Class<?> calls) {
        for (String name : NAMES) {
            try {
                Native.register(calls, name);
                return true;
            } catch (LinkageError missing) {
                // The next name may do, and the JDK takes over if none does.
            }
        }
        return false;
    }

    static void check(int result) {
        if (result != 1) throw new IllegalStateException("a call into OpenSSL failed");
    }
}
