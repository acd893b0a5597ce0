package dev.sieve.vault.internal.age;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.SieveException;
import dev.sieve.vault.internal.cipher.Aead;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.List;
import org.bouncycastle.crypto.generators.SCrypt;
import org.jspecify.annotations.Nullable;

/** Encrypts and opens with a key that scrypt derives from a passphrase. */
public final class Passphrase implements Recipient, Identity, AutoCloseable {
    /** The age tool's default: about a second, and 256 MiB. */
    public static final int DEFAULT_WORK_FACTOR = 18;

    /** The age tool's limit too. The file chooses, and this costs 4 GiB. */
    private static final int MAX_WORK_FACTOR = 22;

    private static final String TYPE = "scrypt";
    private static final byte[] LABEL = "age-encryption.org/v1/scrypt".getBytes(US_ASCII);
    private static final int SALT_BYTES = 16;
    private static final int BLOCK_SIZE = 8;

    private final Secret text;
    private final int workFactor;

    /** Copies the text. The work factor applies to encrypting, as a power of two. */
    public Passphrase(char[] text, int workFactor) {
        if (text.length == 0) throw new IllegalArgumentException("the passphrase is empty");
        ByteBuffer encoded = UTF_8.encode(CharBuffer.wrap(text));
        this.text = new Secret(new byte[encoded.remaining()]);
        encoded.get(this.text.expose()).clear().put(new byte[encoded.capacity()]);
        this.workFactor = workFactor;
    }

    static boolean isItsStanza(Stanza stanza) {
        return stanza.type().equals(TYPE);
    }

    @Override
    public Stanza wrap(Secret fileKey) throws SieveException {
        byte[] salt = Secret.randomBytes(SALT_BYTES);
        try (Secret key = derive(salt, workFactor)) {
            return Stanza.wrap(fileKey, key, TYPE, Base64Text.encode(salt), Integer.toString(workFactor));
        }
    }

    @Override
    public @Nullable Secret unwrap(List<Stanza> stanzas) throws SieveException {
        Stanza stanza = stanzas.get(0);
        if (!isItsStanza(stanza)) return null;
        stanza.requireShape(2);
        byte[] salt = Base64Text.decode(stanza.words().get(1), SALT_BYTES, "the salt");
        String factor = stanza.words().get(2);
        if (!factor.matches("[1-9][0-9]?") || Integer.parseInt(factor) > MAX_WORK_FACTOR) {
            throw Damage.header("its work factor is not a number from 1 to " + MAX_WORK_FACTOR);
        }
        try (Secret key = derive(salt, Integer.parseInt(factor))) {
            return stanza.unwrap(key);
        }
    }

    private Secret derive(byte[] salt, int factor) throws SieveException {
        long neededMib = ((128L * BLOCK_SIZE) << factor) >> 20;
        if (neededMib >= Runtime.getRuntime().maxMemory() >> 20) {
            throw new SieveException(
                    SieveException.Kind.OTHER,
                    "the passphrase takes " + neededMib + " MiB to check; allow more, as with JAVA_OPTS=-Xmx"
                            + 2 * neededMib + "m");
        }
        byte[] labelled = org.bouncycastle.util.Arrays.concatenate(LABEL, salt);
        return new Secret(SCrypt.generate(text.expose(), labelled, 1 << factor, BLOCK_SIZE, 1, Aead.KEY_BYTES));
    }

    @Override
    public void close() {
        text.close();
    }
}
