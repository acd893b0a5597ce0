package dev.sieve.vault.internal.backend;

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
import dev.sieve.vault.internal.file.Suite;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@link EncryptedBackend} facing the other way: the store has the plaintext, and callers see only ciphertext. Names stay
 * those of the plain files, so that patterns and messages use them, and {@link #storedName} adds the extension.
 */
final class CiphertextView extends ForwardingBackend {
    private final @Nullable Encryptor encryptor;
    private final List<? extends Identity> identities;
    private final Cancellation cancellation;

    CiphertextView(
            Backend plain,
            @Nullable Encryptor encryptor,
            List<? extends Identity> identities,
            Cancellation cancellation) {
        super(plain);
        this.encryptor = encryptor;
        this.identities = identities;
        this.cancellation = cancellation;
    }

    static boolean hasContent(FileInfo info) {
        return info.isFile() || info.kind() == FileInfo.Kind.STREAM;
    }

    static FileInfo withSize(FileInfo info, long size) {
        return new FileInfo(info.kind(), size, info.metadata(), "", info.changed(), info.identity(), info.unix());
    }

    /** The size of ciphertext is known in advance, which lets a receiver without a key tell an unchanged file. */
    static FileInfo encrypted(FileInfo plain, Suite suite, int envelopeBytes) {
        return plain.isFile() ? withSize(plain, envelopeBytes + suite.encryptedPayloadBytes(plain.size())) : plain;
    }

    @Override
    protected Backend around(Backend inner, Cancellation viewCancellation) {
        return new CiphertextView(inner, encryptor, identities, viewCancellation);
    }

    @Override
    public boolean can(Capability capability) {
        return capability != Capability.READ_BACK && store.can(capability);
    }

    @Override
    public @Nullable FileInfo stat(String name) throws IOException {
        FileInfo plain = store.stat(name);
        return plain == null ? null : show(name, plain);
    }

    private FileInfo show(String name, FileInfo plain) throws IOException {
        if (encryptor == null) return plain;
        String extension = encryptor.suite().extension();
        if (plain.isFile() && Names.isTooLong(name + extension))
            throw new IOException("its name is too long with " + extension + " added; shorten it");
        if (!hasContent(plain) && EncryptedNames.hasExtension(name, extension)) {
            FileInfo rival = store.stat(EncryptedNames.withoutExtension(name));
            if (rival != null && rival.isFile())
                throw new IOException("the file beside it gets its name when it is encrypted; rename one of them");
        }
        return encrypted(plain, encryptor.suite(), encryptor.envelopeBytes());
    }

    @Override
    public Listing list(String folder) throws IOException {
        Listing plain = store.list(folder);
        return new Listing() {
            @Override
            public @Nullable Child next() throws IOException {
                Child child = plain.next();
                if (child == null || child.info() == null) return child;
                try {
                    return new Child(child.name(), show(Names.join(folder, child.name()), child.info()), null);
                } catch (IOException e) {
                    return new Child(child.name(), null, e);
                }
            }

            @Override
            public void close() {
                plain.close();
            }
        };
    }

    @Override
    public OpenFile open(String name) throws IOException {
        if (encryptor == null) throw new IOException("there is no recipient to encrypt it to");
        int envelopeBytes = encryptor.envelopeBytes();
        return new CiphertextFile(store.open(name), encryptor, envelopeBytes);
    }

    @Override
    public Upload create(String name, FileInfo wanted) throws IOException {
        if (!hasContent(wanted)) return store.create(name, wanted);
        // A stream leaves no partial file behind, and plaintext could not show a sender where to resume.
        Upload plain = store.create(name, FileInfo.of(FileInfo.Kind.STREAM, -1, wanted.metadata(), ""));
        return new DecryptingUpload(identities, plain, cancellation);
    }

    @Override
    public void remove(String name, FileInfo expected) throws IOException {
        FileInfo plain = store.stat(name);
        if (plain == null) throw new NoSuchFileException(name);
        if (!show(name, plain).isSameState(expected)) throw new IOException("it has changed since it was read");
        store.remove(name, plain);
    }

    @Override
    public boolean hasSize(String name, FileInfo found, long size) throws IOException {
        return encryptor == null ? Envelope.couldHold(size, found.size()) : found.size() == size;
    }

    @Override
    public String storedName(String name) {
        return encryptor == null ? name : name + encryptor.suite().extension();
    }
}
