package dev.sieve.vault.internal.backend;

import dev.sieve.SieveException;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.internal.store.ForwardingBackend;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.store.OpenFile;
import dev.sieve.internal.store.Upload;
import dev.sieve.vault.internal.age.Identity;
import dev.sieve.vault.internal.file.Encryptor;
import dev.sieve.vault.internal.file.Envelope;
import dev.sieve.vault.internal.file.OpenedFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps regular files encrypted in another backend, which closes with this one. Names, sizes, times, folders and links
 * are not hidden. {@link #stat} and {@link #list} give a file's stored size, because only opening it proves another.
 */
public final class EncryptedBackend extends ForwardingBackend {
    private final @Nullable Encryptor encryptor;
    private final @Nullable OpenedFiles keys;

    /** Null unless this is a view, which shares its keys and so must not wipe them. */
    private final @Nullable Cancellation cancellation;

    EncryptedBackend(
            Backend store,
            @Nullable Encryptor encryptor,
            @Nullable OpenedFiles keys,
            @Nullable Cancellation cancellation) {
        super(store);
        this.encryptor = encryptor;
        this.keys = keys;
        this.cancellation = cancellation;
    }

    /** Stores NAME under the cipher's extension, and shows no other regular file. It cannot read a file again. */
    public static Backend encrypting(Backend store, Encryptor encryptor) {
        return new EncryptedBackend(store, encryptor, null, null);
    }

    /** Opens files as plaintext, by the names of {@link EncryptedNames#resolve}. It lists them as they are stored. */
    public static Backend decrypting(Backend store, List<? extends Identity> identities) {
        return new EncryptedBackend(store, null, new OpenedFiles(identities), null);
    }

    /** Faces the other way, for a client: reads a store's plain files as the ciphertext that another is to keep. */
    public static Backend sending(Backend plain, Encryptor encryptor) {
        return new CiphertextView(plain, encryptor, List.of(), Cancellation.NEVER);
    }

    /** Faces the other way, for a client: takes ciphertext, and stores a file only if all of it is authentic. */
    public static Backend restoring(Backend plain, List<? extends Identity> identities) {
        return new CiphertextView(plain, null, identities, Cancellation.NEVER);
    }

    @Override
    public boolean can(Capability capability) {
        return store.can(capability) && (capability != Capability.READ_BACK || keys != null);
    }

    @Override
    protected Backend around(Backend inner, Cancellation cancellation) {
        return new EncryptedBackend(inner, encryptor, keys, cancellation);
    }

    /** A folder comes before an encrypted file of the same name, because it decides where a transfer goes. */
    @Override
    public @Nullable FileInfo stat(String name) throws IOException {
        FileInfo bare = store.stat(name);
        if ((bare != null && bare.isFolder()) || Names.isReserved(Names.last(name))) return bare;
        if (encryptor == null) return store.stat(EncryptedNames.resolve(store, name));
        FileInfo file = EncryptedNames.fileAt(store, name, extension());
        return file != null || bare == null || bare.isFile() ? file : bare;
    }

    @Override
    public Listing list(String folder) throws IOException {
        Listing stored = store.list(folder);
        if (encryptor == null) return stored;
        return new Listing() {
            @Override
            public @Nullable Child next() throws IOException {
                for (Child child = stored.next(); child != null; child = stored.next()) {
                    if (child.info() == null || !child.info().isFile()) return child;
                    if (EncryptedNames.hasExtension(child.name(), extension())) {
                        return new Child(EncryptedNames.withoutExtension(child.name()), child.info(), null);
                    }
                }
                return null;
            }

            @Override
            public void close() {
                stored.close();
            }
        };
    }

    @Override
    public OpenFile open(String name) throws IOException {
        OpenedFiles opened = keys;
        if (opened == null) throw new IOException("it is encrypted, and there is no key here to open it");
        OpenFile stored = store.open(locate(name));
        FileInfo info = stored.info();
        return new PlainFile(stored, () -> opened.open(name, info, stored));
    }

    @Override
    public Upload create(String name, FileInfo wanted) throws IOException {
        if (!CiphertextView.hasContent(wanted)) return store.create(name, wanted);
        if (encryptor == null) throw new IOException("there is no recipient to encrypt it to");
        // A stream leaves no partial file behind, and ciphertext could not be resumed from one.
        Upload ciphertext = store.create(locate(name), FileInfo.of(FileInfo.Kind.STREAM, -1, wanted.metadata(), ""));
        return new EncryptedUpload(encryptor, ciphertext, cancellation == null ? Cancellation.NEVER : cancellation);
    }

    @Override
    public boolean isMarker(String name) {
        return store.isMarker(name + extension());
    }

    /** It reads a file only if that was encrypted to more or fewer recipients, and so has an unusual envelope. */
    @Override
    public boolean hasSize(String name, FileInfo found, long size) throws IOException {
        if (encryptor == null) {
            try (OpenFile plain = open(name)) {
                return plain.size() == size;
            }
        }
        long envelopeBytes = found.size() - encryptor.suite().encryptedPayloadBytes(size);
        if (envelopeBytes <= 0) return false;
        if (envelopeBytes == encryptor.envelopeBytes()) return true;
        try (OpenFile file = store.open(locate(name))) {
            return Envelope.read(file).length() == envelopeBytes;
        } catch (IOException unreadable) {
            if (unreadable instanceof SieveException lost && lost.kind() == SieveException.Kind.STORAGE) throw lost;
            return false;
        }
    }

    @Override
    public String storedName(String name) {
        return store.storedName(name + extension());
    }

    @Override
    public @Nullable Path localPath(String name) {
        return encryptor == null ? null : store.localPath(name + extension());
    }

    @Override
    protected String locate(String name) throws IOException {
        return encryptor == null ? EncryptedNames.resolve(store, name) : name + extension();
    }

    private String extension() {
        return encryptor == null ? "" : encryptor.suite().extension();
    }

    @Override
    public void close() {
        if (keys != null && cancellation == null) keys.close();
        store.close();
    }
}
