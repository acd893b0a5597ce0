package dev.sieve.vault.internal.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sieve.FuzzTest;
import dev.sieve.SieveException;
import dev.sieve.vault.internal.age.Identity;
import dev.sieve.vault.internal.age.KeyFile;
import dev.sieve.vault.internal.age.Passphrase;
import dev.sieve.vault.internal.age.Recipient;
import dev.sieve.vault.internal.age.X25519Identity;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/** Every seed encrypts one text, so whatever opens must give just that, as a stream and by range alike. */
class HeaderFuzzTest extends FuzzTest {
    private static final byte[] PLAIN = "a short secret".getBytes(US_ASCII);
    private static final Pattern SLOW_SCRYPT = Pattern.compile("scrypt \\S+ \\d\\d");

    private final Passphrase passphrase = new Passphrase("guards nothing".toCharArray(), 1);
    private final X25519Identity key;

    HeaderFuzzTest() throws SieveException {
        key = KeyFile.read(Path.of("src/test/resources/fixtures/v1/identity.txt"), X25519Identity::parse)
                .get(0);
    }

    @Override
    protected List<byte[]> seeds() throws IOException {
        List<byte[]> seeds = new ArrayList<>(List.of(encrypt(Suite.AGE, passphrase)));
        for (Suite suite : Suite.values()) seeds.add(encrypt(suite, key.recipient()));
        String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(seeds.get(1));
        seeds.addAll(latin1("-----BEGIN AGE ENCRYPTED FILE-----\n" + lines + "\n-----END AGE ENCRYPTED FILE-----\n"));
        return seeds;
    }

    @Override
    protected boolean check(byte[] input) throws IOException {
        boolean slow = SLOW_SCRYPT.matcher(new String(input, ISO_8859_1)).find();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Decryptor decryptor;
        List<Identity> identities;
        try {
            decryptor = new Decryptor(Samples.channel(input));
            identities = slow || decryptor.isArmoured() ? List.of(key) : List.of(key, passphrase);
            decryptor.decrypt(identities, Channels.newChannel(out), Parallelism.of(1));
        } catch (SieveException refused) {
            assertThat(refused.kind()).isIn(SieveException.Kind.INTEGRITY, SieveException.Kind.REFUSED);
            assertThatThrownBy(() -> Samples.seek(input, List.of(key))).isInstanceOf(SieveException.class);
            return false;
        }
        assertThat(out.toByteArray()).isEqualTo(PLAIN);
        if (!decryptor.isArmoured()) assertThat(Samples.seek(input, identities)).isEqualTo(PLAIN);
        return true;
    }

    private static byte[] encrypt(Suite suite, Recipient recipient) throws IOException {
        ByteArrayOutputStream encrypted = new ByteArrayOutputStream();
        new Encryptor(suite, List.of(recipient))
                .encrypt(Samples.channel(PLAIN), Channels.newChannel(encrypted), Parallelism.of(1));
        return encrypted.toByteArray();
    }
}
