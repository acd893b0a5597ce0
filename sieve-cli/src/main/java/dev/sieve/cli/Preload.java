package dev.sieve.cli;

import dev.sieve.cli.options.Remote;
import dev.sieve.internal.os.Buffers;
import dev.sieve.internal.os.Workers;
import dev.sieve.internal.transport.Transport;
import dev.sieve.vault.internal.cipher.Algorithm;
import java.security.SecureRandom;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Loads libraries on a second core while the first reads the options and the keys. */
final class Preload {
    private static volatile @Nullable Thread thread;

    private Preload() {}

    /** A command that turns out to use ssh after all, through a named remote, has only wasted some work. */
    static void startFor(String[] args) {
        boolean dials =
                args.length > 0 && List.of("send", "get", "ls", "rm", "verify").contains(args[0]);
        if (!dials || Runtime.getRuntime().availableProcessors() == 1) return;
        boolean ssh = false;
        for (String argument : args) ssh |= argument.equals("-e") || Remote.namesSsh(argument);
        if (ssh) startForPipe();
        else start();
    }

    /** Loads what a session over ssh needs, which has neither TLS nor sockets. */
    static void startForPipe() {
        thread = Workers.once("sieve-preload", () -> {
            Buffers.direct(1).release();
            new SecureRandom().nextBytes(new byte[1]);
        });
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
