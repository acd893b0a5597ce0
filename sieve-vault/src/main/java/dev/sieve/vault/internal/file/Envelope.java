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
