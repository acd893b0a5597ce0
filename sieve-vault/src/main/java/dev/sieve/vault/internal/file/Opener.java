package dev.sieve.vault.internal.file;

import dev.sieve.vault.internal.age.Armour;
import dev.sieve.vault.internal.age.Identity;
import dev.sieve.vault.internal.age.Input;
import java.io.IOException;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.List;

/**
 * Decrypts a stream, armoured or not. Only authentic chunks are written, but the file is whole only if {@link #open}
 * returns: after a failure, what was written is just a start. It closes no channel that it is given.
 */
public final class Opener {
    private final Input in;
    private final boolean armoured;
    private final Envelope envelope;

    /** Reads as far as the first chunk. */
    public Opener(ReadableByteChannel sealed) throws IOException {
        Input raw = new Input(sealed);
        armoured = Armour.starts(raw);
        in = Armour.removed(raw);
        envelope = Envelope.read(in);
    }

    public boolean isArmoured() {
        return armoured;
    }

    public Envelope envelope() {
        return envelope;
    }

    public void open(List<? extends Identity> identities, WritableByteChannel out, Parallelism parallelism)
            throws IOException {
        try (PayloadKey key = envelope.unlock(identities)) {
            Batches.Step step = (cipher, firstIndex, chunks, ends, plain) ->
                    cipher.open(firstIndex, chunks, ends, plain, Diagnosis.THOROUGH);
            new Batches(key, parallelism, key.suite().sealedChunkBytes(), step, in, out).run();
        }
    }
}
