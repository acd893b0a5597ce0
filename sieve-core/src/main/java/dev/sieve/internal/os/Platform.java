package dev.sieve.internal.os;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.jna.Native;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Facts about this machine, and the switches that tests and benchmarks use to pretend otherwise. */
public final class Platform {
    /** The names of the system's OpenSSL, newest first. */
    public static final List<String> LIBCRYPTO = List.of("libcrypto.so.4", "libcrypto.so.3", "libcrypto.so.1.1");

    private static final int CPU_INFO_BYTES = 8192;

    private Platform() {}

    /** Returns false under {@code -Dsieve.native=false}, which leaves everything to NIO and the JDK. */
    public static boolean nativeAllowed() {
        return !"false".equals(System.getProperty("sieve.native"));
    }

    /** Our own bindings assume Linux, and that C's {@code long}, {@code off_t} and pointers have 64 bits. */
    public static boolean bindingsAllowed() {
        return nativeAllowed() && isLinux() && "64".equals(System.getProperty("sun.arch.data.model"));
    }

    /** Binds the native methods of a class to the first of some libraries that has them all, if that is allowed. */
    public static boolean bind(Class<?> calls, List<String> libraries) {
        if (!bindingsAllowed()) return false;
        for (String name : libraries) {
            try {
                Native.register(calls, name);
                return true;
            } catch (LinkageError missing) {
                // The next name may do, and Java takes over if none does.
            }
        }
        return false;
    }

    /** Says whether the CPU has AES instructions; {@code -Dsieve.aes=false} denies it. */
    public static boolean hasFastAes() {
        if ("false".equals(System.getProperty("sieve.aes"))) return false;
        if (!isLinux()) return true;
        try (InputStream cpus = new FileInputStream("/proc/cpuinfo")) {
            return new String(cpus.readNBytes(CPU_INFO_BYTES), ISO_8859_1).contains(" aes");
        } catch (IOException unknown) {
            return true; // A wrong guess costs only speed.
        }
    }

    /** Returns how much a TLS key may protect. {@code -Dsieve.keyLimit=BYTES} lowers that, down to 8 MiB. */
    public static long bytesPerKey(long most) {
        return Math.max(8 << 20, Math.min(most, Long.getLong("sieve.keyLimit", most)));
    }

    private static boolean isLinux() {
        return "Linux".equals(System.getProperty("os.name"));
    }
}
