package dev.sieve.vault.internal.cipher;

import java.nio.ByteBuffer;

/** A cipher under one key, with no associated data. Used by one thread at a time. */
public abstract class Aead implements AutoCloseable {
    public static final int KEY_BYTES = 32;
    public static final int TAG_BYTES = 16;

    final Algorithm algorithm;
    private boolean closed;

    Aead(Algorithm algorithm) {
        this.algorithm = algorithm;
    }

    /** Encrypts what remains of {@code plain} into {@code out}, and advances only {@code out}. */
    public final void encrypt(byte[] nonce, ByteBuffer plain, ByteBuffer out) {
        ByteBuffer encrypted = room(nonce, out, plain.remaining() + TAG_BYTES);
        doEncrypt(nonce, plain.slice(), encrypted);
        out.position(out.position() + encrypted.capacity());
    }

    /**
     * Decrypts what remains of {@code encrypted} into {@code out}, and advances {@code out} only if it is authentic. If it is
     * not, the room after that position holds bytes that must not be used.
     */
    public final boolean decrypt(byte[] nonce, ByteBuffer encrypted, ByteBuffer out) {
        if (encrypted.remaining() < TAG_BYTES) return false;
        ByteBuffer plain = room(nonce, out, encrypted.remaining() - TAG_BYTES);
        if (!doDecrypt(nonce, encrypted.slice(), plain)) return false;
        out.position(out.position() + plain.capacity());
        return true;
    }

    /** Native code checks no bounds, so every call passes through here. */
    private ByteBuffer room(byte[] nonce, ByteBuffer out, int bytes) {
        if (closed) throw new IllegalStateException("the cipher is closed");
        if (nonce.length != algorithm.nonceBytes()) throw new IllegalArgumentException("a nonce of the wrong size");
        if (out.remaining() < bytes) throw new java.nio.BufferOverflowException();
        return out.slice(out.position(), bytes);
    }

    /** Forgets the key, as far as the library allows. */
    @Override
    public final void close() {
        if (!closed) wipe();
        closed = true;
    }

    public abstract boolean isNative();

    /** Both buffers start at 0 and have exactly the right size, here and in {@link #doDecrypt}. */
    abstract void doEncrypt(byte[] nonce, ByteBuffer plain, ByteBuffer encrypted);

    abstract boolean doDecrypt(byte[] nonce, ByteBuffer encrypted, ByteBuffer plain);

    abstract void wipe();
}
