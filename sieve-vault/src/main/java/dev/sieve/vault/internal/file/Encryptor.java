package dev.sieve.vault.internal.file;

import dev.sieve.vault.internal.age.Recipient;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.List;

/**
 * Encrypts files for some recipients. Every file gets a fresh key that no caller sees or can ask for again, so no two
 * chunks ever share a key and a nonce. It closes no channel that it is given, and any thread may use it.
 */
public final class Encryptor {
    private final Suite suite;
    private final List<Recipient> recipients;

    /** Zero until it is first asked for. */
    private volatile int envelopeBytes;

    public Encryptor(Suite suite, List<? extends Recipient> recipients) {
        this.suite = suite;
        this.recipients = List.copyOf(recipients);
    }

    public Suite suite() {
        return suite;
    }

    /** Returns the length of what precedes the chunks, which is the same in all of this encryptor's files. */
    public int envelopeBytes() throws IOException {
        if (envelopeBytes == 0) {
            ByteArrayOutputStream envelope = new ByteArrayOutputStream();
            writeEnvelope(Channels.newChannel(envelope)).close();
            envelopeBytes = envelope.size();
        }
        return envelopeBytes;
    }

    /** Encrypts all that a channel gives. */
    public void encrypt(ReadableByteChannel plain, WritableByteChannel out, Parallelism parallelism)
            throws IOException {
        try (PayloadKey key = writeEnvelope(out)) {
            new CipherPipeline(key, parallelism, suite.chunkBytes(), ChunkCipher::encrypt, plain, out).run();
        }
    }

    /** Starts a file whose content will be handed over piece by piece, and encrypted on the caller's thread. */
    public EncryptingWriter start(WritableByteChannel out) throws IOException {
        try (PayloadKey key = writeEnvelope(out)) {
            return new EncryptingWriter(key.newCipher(), out);
        }
    }

    /** Starts a file whose ciphertext will be asked for piece by piece, and encrypted on the caller's thread. */
    public EncryptingReader reading(ReadableByteChannel plain) throws IOException {
        ByteArrayOutputStream envelope = new ByteArrayOutputStream();
        try (PayloadKey key = writeEnvelope(Channels.newChannel(envelope))) {
            return new EncryptingReader(envelope.toByteArray(), key.newCipher(), plain);
        }
    }

    private PayloadKey writeEnvelope(WritableByteChannel out) throws IOException {
        ByteArrayOutputStream envelope = new ByteArrayOutputStream();
        PayloadKey key = suite == Suite.AGE
                ? AgeStart.write(recipients, envelope)
                : Container.write(suite, recipients, envelope);
        try {
            CipherPipeline.writeFully(out, ByteBuffer.wrap(envelope.toByteArray()));
            return key;
        } catch (IOException e) {
            key.close();
            throw e;
        }
    }
}
