package dev.sieve.vault.internal.file;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sieve.SieveException;
import dev.sieve.vault.internal.age.Damage;
import dev.sieve.vault.internal.age.Header;
import dev.sieve.vault.internal.age.Identity;
import dev.sieve.vault.internal.age.Input;
import dev.sieve.vault.internal.age.Recipient;
import dev.sieve.vault.internal.age.Secret;
import dev.sieve.vault.internal.cipher.Aead;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;

/**
 * The start of a file whose cipher age does not have. Its key travels in a small age file, so recipients, passphrases
 * and split keys work as they do there.
 *
 * <pre>"sieve/1\n" | u32be n | age file of n bytes holding (suite, key) | salt | commitment | chunks</pre>
 */
final class Container {
    static final String MAGIC = "sieve/";

    private static final String CONTEXT = MAGIC + "1";
    private static final byte[] FIRST_LINE = (CONTEXT + "\n").getBytes(US_ASCII);

    /** The byte that names a suite is its place here, from 1. */
    private static final List<Suite> SUITES = List.of(Suite.AES_256_GCM, Suite.XSALSA20_POLY1305);

    private static final int CONTENT_BYTES = 1 + Aead.KEY_BYTES;
    private static final int ENCRYPTED_CONTENT_BYTES = CONTENT_BYTES + Aead.TAG_BYTES;
    private static final int SALT_BYTES = 24;
    private static final int COMMITMENT_BYTES = 32;

    private final AgeStart age;
    private final byte[] encryptedContent;
    private final byte[] salt;
    private final byte[] commitment;

    private Container(AgeStart age, byte[] encryptedContent, byte[] salt, byte[] commitment) {
        this.age = age;
        this.encryptedContent = encryptedContent;
        this.salt = salt;
        this.commitment = commitment;
    }

    static PayloadKey write(Suite suite, List<? extends Recipient> recipients, ByteArrayOutputStream out)
            throws SieveException {
        try (Secret content = Secret.random(CONTENT_BYTES)) {
            content.expose()[0] = (byte) (SUITES.indexOf(suite) + 1);
            ByteArrayOutputStream ageFile = new ByteArrayOutputStream();
            ByteBuffer encrypted = ByteBuffer.allocate(ENCRYPTED_CONTENT_BYTES);
            try (PayloadKey key = AgeStart.write(recipients, ageFile);
                    ChunkCipher cipher = key.newCipher()) {
                cipher.encrypt(0, ByteBuffer.wrap(content.expose()), true, encrypted);
            }
            ageFile.writeBytes(encrypted.array());
            byte[] salt = Secret.randomBytes(SALT_BYTES);
            byte[] commitment = new byte[COMMITMENT_BYTES];
            PayloadKey key = derive(suite, content, salt, commitment);

            out.writeBytes(FIRST_LINE);
            out.writeBytes(
                    ByteBuffer.allocate(Integer.BYTES).putInt(ageFile.size()).array());
            out.writeBytes(ageFile.toByteArray());
            out.writeBytes(salt);
            out.writeBytes(commitment);
            return key;
        }
    }

    static Container read(Input in) throws IOException {
        byte[] firstLine = AgeStart.field(in, FIRST_LINE.length);
        if (!Arrays.equals(firstLine, FIRST_LINE)) {
            throw Damage.of("its header does not start with the line " + CONTEXT
                    + "; copy it again in binary mode or, if a later Sieve wrote it, upgrade");
        }
        int stated = ByteBuffer.wrap(AgeStart.field(in, Integer.BYTES)).getInt();
        long start = in.position();
        AgeStart age = AgeStart.read(in);
        byte[] encryptedContent = AgeStart.field(in, ENCRYPTED_CONTENT_BYTES);
        if (in.position() - start != stated) throw Damage.header("it misstates its length");
        return new Container(
                age, encryptedContent, AgeStart.field(in, SALT_BYTES), AgeStart.field(in, COMMITMENT_BYTES));
    }

    Header header() {
        return age.header();
    }

    PayloadKey unlock(List<? extends Identity> identities) throws SieveException {
        try (Secret content = new Secret(new byte[CONTENT_BYTES]);
                PayloadKey outer = age.unlock(identities);
                ChunkCipher cipher = outer.newCipher()) {
            if (!cipher.decrypts(0, true, ByteBuffer.wrap(encryptedContent), ByteBuffer.wrap(content.expose()))) {
                throw Damage.headerAltered();
            }
            int code = content.expose()[0] & 0xff;
            if (code < 1 || code > SUITES.size()) {
                throw Damage.of("its header names cipher " + code + ", which this Sieve lacks; upgrade");
            }
            byte[] expected = new byte[COMMITMENT_BYTES];
            PayloadKey key = derive(SUITES.get(code - 1), content, salt, expected);
            if (MessageDigest.isEqual(expected, commitment)) return key;
            key.close();
            throw Damage.headerAltered();
        }
    }

    /** The derivation of c2sp.org/chunked-encryption: the key, the base nonce and the commitment, in that order. */
    private static PayloadKey derive(Suite suite, Secret content, byte[] salt, byte[] commitment) {
        String label = suite == Suite.AES_256_GCM
                ? "c2sp.org/chunked-encryption@v1+AEAD_AES_256_GCM\0"
                : "sieve/chunked-encryption@v1+XSalsa20-Poly1305\0";
        byte[] info =
                org.bouncycastle.util.Arrays.concatenate(label.getBytes(US_ASCII), salt, CONTEXT.getBytes(US_ASCII));
        byte[] key = new byte[Aead.KEY_BYTES];
        byte[] baseNonce = new byte[suite.algorithm().nonceBytes()];
        try (Secret input = new Secret(Arrays.copyOfRange(content.expose(), 1, CONTENT_BYTES));
                Secret derived = input.expand(info, key.length + baseNonce.length + commitment.length)) {
            ByteBuffer.wrap(derived.expose()).get(key).get(baseNonce).get(commitment);
        }
        return new PayloadKey(suite, new Secret(key), baseNonce);
    }
}
