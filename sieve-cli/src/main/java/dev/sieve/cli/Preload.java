package dev.sieve.cli;

import dev.sieve.internal.os.Workers;
import dev.sieve.internal.transport.Transport;
import dev.sieve.vault.internal.cipher.Algorithm;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Loads libraries on a second core while the first reads the options and the keys. */
final class Preload {
    private static volatile @Nullable Thread thread;

    private Preload() {}

    static boolean suits(String command) {
        return List.of("send", "get", "ls").contains(command)
                && Runtime.getRuntime().availableProcessors() > 1;
    }

    static void start() {
        thread = Workers.once("sieve-preload", () -> {
            Transport.best().preload();
            Workers.once("sieve-preload", Preload::readPublicAuthorities);
        });
    }

    /** Binds OpenSSL, which involves no class of Netty's, so nobody need wait for it. */
    static void ciphers() {
        new Thread(Algorithm.CHACHA20_POLY1305::isNative, "sieve-preload").start();
    }

    /** The JDK's check of a host name reads all the public CAs, though we trust none, in the middle of the handshake. */
    private static void readPublicAuthorities() {
        try {
            Class.forName("sun.security.util.AnchorCertificates");
        } catch (ClassNotFoundException otherJdk) {
            // Then there is nothing to read ahead.
        }
    }

    /** To be called before any use of Netty: two threads that initialise the same classes can deadlock. */
    static void await() {
        Thread loading = thread;
        try {
            if (loading != null) loading.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
