package dev.sieve.vault.internal.store;

import dev.sieve.SieveException;
import dev.sieve.internal.folder.Seal;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.store.RangeReader;
import dev.sieve.internal.transfer.Store;
import dev.sieve.vault.internal.file.Envelope;
import dev.sieve.vault.internal.file.Sealer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;

/**
 * Encrypts what a server receives, before any store sees it. The server holds only public keys, so it cannot read a
 * file again; it does see the plaintext pass through its memory. Names, sizes and times are not hidden.
 */
public final class Sealing implements Seal.Factory {
    private final Sealer sealer;

    /** The length of the envelopes that this sealer writes, and so of most that are stored. */
    private final int usualEnvelopeBytes;

    public Sealing(Sealer sealer) throws IOException {
        this.sealer = sealer;
        ByteArrayOutputStream envelope = new ByteArrayOutputStream();
        sealer.start(Channels.newChannel(envelope)).close();
        usualEnvelopeBytes = envelope.size();
    }

    @Override
    public Seal during(Link link) {
        return new Seal() {
            @Override
            public String suffix() {
                return sealer.suite().extension();
            }

            @Override
            public boolean holds(Entry entry, long storedBytes, Opener stored) throws SieveException {
                // Comparing contents would take a stored digest, with which a thief could test guesses.
                if (entry.digest().length > 0) return false;
                long envelopeBytes = storedBytes - sealer.suite().sealedPayloadBytes(entry.size());
                return envelopeBytes == usualEnvelopeBytes || (envelopeBytes > 0 && startsWith(envelopeBytes, stored));
            }

            @Override
            public Store.Incoming around(Store.Incoming ciphertext) {
                return new SealedUpload(sealer, ciphertext, link);
            }
        };
    }

    /** A file that was sealed for more or fewer recipients has an envelope of another length. */
    private static boolean startsWith(long envelopeBytes, Seal.Opener stored) throws SieveException {
        try (RangeReader file = stored.open()) {
            return Envelope.read(file).length() == envelopeBytes;
        } catch (IOException unreadable) {
            if (unreadable instanceof SieveException lost && lost.kind() == SieveException.Kind.STORAGE) throw lost;
            return false;
        }
    }
}
