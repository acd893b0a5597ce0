package dev.sieve.bench.ciphers;

import dev.sieve.vault.internal.age.Input;
import dev.sieve.vault.internal.file.Parallelism;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;

/** Encrypts each sector by itself, as a disk does. The last is filled up. */
final class Sectors implements Scheme {
    static final int SECTOR_BYTES = 4096;

    private static final int BATCH_BYTES = Parallelism.of(1).batchBytes();

    private final Gcrypt.Kind kind;
    private final byte[] key;

    Sectors(Gcrypt.Kind kind) {
        this(kind, kind.newKey());
    }

    Sectors(Gcrypt.Kind kind, byte[] key) {
        this.kind = kind;
        this.key = key.clone();
    }

    @Override
    public String implementation() {
        return Gcrypt.library();
    }

    @Override
    public void encrypt(ReadableByteChannel plain, WritableByteChannel out) throws IOException {
        pass(plain, out, true, Long.MAX_VALUE);
    }

    @Override
    public void decrypt(ReadableByteChannel stored, WritableByteChannel out, long plainBytes) throws IOException {
        pass(stored, out, false, plainBytes);
    }

    private void pass(ReadableByteChannel in, WritableByteChannel out, boolean encrypts, long leftBytes)
            throws IOException {
        ByteBuffer batch = ByteBuffer.allocateDirect(BATCH_BYTES);
        try (Gcrypt cipher = new Gcrypt(kind, key)) {
            long sector = 0;
            for (boolean more = true; more; ) {
                more = Input.readFully(in, batch.clear());
                int end = 0;
                for (; end < batch.position(); end += SECTOR_BYTES) {
                    cipher.startSector(sector++);
                    if (encrypts) cipher.encrypt(batch.slice(end, SECTOR_BYTES));
                    else cipher.decrypt(batch.slice(end, SECTOR_BYTES));
                }
                batch.clear().limit((int) Math.min(end, leftBytes));
                while (batch.hasRemaining()) leftBytes -= out.write(batch);
            }
        }
    }

    @Override
    public String toString() {
        return kind.toString();
    }
}
