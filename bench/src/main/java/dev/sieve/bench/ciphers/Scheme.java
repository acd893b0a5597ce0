package dev.sieve.bench.ciphers;

import dev.sieve.bench.Region;
import dev.sieve.vault.internal.age.X25519Identity;
import dev.sieve.vault.internal.file.Decryptor;
import dev.sieve.vault.internal.file.Encryptor;
import dev.sieve.vault.internal.file.Parallelism;
import dev.sieve.vault.internal.file.Suite;
import java.io.IOException;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.List;

/** A way to keep a file under a throwaway key, on one thread. It closes no channel. */
interface Scheme {
    /** Returns the study's eight, the first of which does not encrypt, and then the vault's three. */
    static List<Scheme> all() {
        List<Scheme> all = new ArrayList<>(List.of(new None()));
        for (Gcrypt.Kind kind : Gcrypt.Kind.values()) all.add(new Sectors(kind));
        for (Suite suite : Suite.values()) all.add(new Vault(suite, X25519Identity.generate()));
        return all;
    }

    String implementation();

    void encrypt(ReadableByteChannel plain, WritableByteChannel out) throws IOException;

    /** A disk holds whole sectors, so it has to be told the size, as by a file system. */
    void decrypt(ReadableByteChannel stored, WritableByteChannel out, long plainBytes) throws IOException;

    record None() implements Scheme {
        @Override
        public String implementation() {
            return "";
        }

        @Override
        public void encrypt(ReadableByteChannel plain, WritableByteChannel out) throws IOException {
            Region.copy(plain, out);
        }

        @Override
        public void decrypt(ReadableByteChannel stored, WritableByteChannel out, long plainBytes) throws IOException {
            Region.copy(stored, out);
        }

        @Override
        public String toString() {
            return "none";
        }
    }

    record Vault(Suite suite, X25519Identity identity) implements Scheme {
        @Override
        public String implementation() {
            if (!suite.algorithm().isNative()) return "Java";
            return suite == Suite.XSALSA20_POLY1305 ? "libsodium" : "OpenSSL";
        }

        @Override
        public void encrypt(ReadableByteChannel plain, WritableByteChannel out) throws IOException {
            new Encryptor(suite, List.of(identity.recipient())).encrypt(plain, out, Parallelism.of(1));
        }

        @Override
        public void decrypt(ReadableByteChannel stored, WritableByteChannel out, long plainBytes) throws IOException {
            new Decryptor(stored).decrypt(List.of(identity), out, Parallelism.of(1));
        }

        @Override
        public String toString() {
            return "Sieve, " + suite.cipherName();
        }
    }
}
