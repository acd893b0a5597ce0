package dev.sieve.vault.internal.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.SieveException;
import dev.sieve.internal.store.RangeReader;
import dev.sieve.internal.text.EncodedText;
import dev.sieve.vault.internal.age.Armour;
import dev.sieve.vault.internal.age.Damage;
import dev.sieve.vault.internal.age.Header;
import dev.sieve.vault.internal.age.Identity;
import dev.sieve.vault.internal.age.Input;
import dev.sieve.vault.internal.age.Stanza;
import java.io.IOException;
import java.util.List;

/** All that comes before the chunks, in either format. Reading it takes no key, and proves nothing. */
public final class Envelope {
    // The formats fix these: an age file's start without stanzas, what a container adds, and an X25519 stanza.
    private static final int AGE_BYTES = 86;
    private static final int CONTAINER_BYTES = 117;
    private static final int STANZA_BYTES = 98;

    private static final int USUAL_RECIPIENTS = 16;

    private interface Lock {
        PayloadKey unlock(List<? extends Identity> identities) throws SieveException;
    }

    private final Header header;
    private final Lock lock;
    private final long length;

    private Envelope(Header header, Lock lock, long length) {
        this.header = header;
        this.lock = lock;
        this.length = length;
    }

    /** Reads the start of a stored file, and little more. */
    public static Envelope read(RangeReader file) throws IOException {
        try (Input in = new Input(new GrowingRanges(file))) {
            if (Armour.starts(in)) {
                throw Damage.of("it is armoured text, which cannot be read by range; decrypt it, and encrypt it again");
            }
            return read(in);
        }
    }

    static Envelope read(Input in) throws IOException {
        String start = in.peek(Header.MAGIC.length());
        if (start.startsWith(Container.MAGIC)) {
            Container container = Container.read(in);
            return new Envelope(container.header(), container::unlock, in.position());
        }
        if (start.equals(Header.MAGIC)) {
            AgeStart age = AgeStart.read(in);
            return new Envelope(age.header(), age::unlock, in.position());
        }
        if (start.isEmpty())
            throw Damage.of("its header is missing: it is empty, or truncated to nothing; check its source");
        if (Header.MAGIC.startsWith(start) || Container.MAGIC.startsWith(start)) throw Damage.headerCut();
        if (!new EncodedText(start.getBytes(ISO_8859_1)).charset().equals(UTF_8)) {
            throw Damage.of(
                    "its header is UTF-16, as PowerShell's > writes it; save armour as UTF-8, or encrypt with -o");
        }
        throw Damage.of("its header is not that of an age file or a Sieve container; is it really encrypted?");
    }

    /**
     * Says whether a file of this size may be the encryption of so much plaintext, for up to 16 recipients. With more it
     * says no, since each further length is one more way to be wrong.
     */
    public static boolean couldHold(long encryptedBytes, long plainBytes) {
        for (Suite suite : Suite.values()) {
            long fixed = suite == Suite.AGE ? AGE_BYTES : AGE_BYTES + CONTAINER_BYTES;
            long stanzas = encryptedBytes - suite.encryptedPayloadBytes(plainBytes) - fixed;
            if (stanzas > 0 && stanzas % STANZA_BYTES == 0 && stanzas <= USUAL_RECIPIENTS * STANZA_BYTES) return true;
        }
        return false;
    }

    public List<Stanza> stanzas() {
        return header.stanzas();
    }

    public boolean needsPassphrase() {
        return header.needsPassphrase();
    }

    /** Returns the position of the first chunk. */
    public long length() {
        return length;
    }

    PayloadKey unlock(List<? extends Identity> identities) throws SieveException {
        return lock.unlock(identities);
    }
}
