package dev.sieve.vault.internal.file;

import dev.sieve.SieveException;
import dev.sieve.vault.internal.age.Damage;
import dev.sieve.vault.internal.age.Header;
import dev.sieve.vault.internal.age.Identity;
import dev.sieve.vault.internal.age.Input;
import dev.sieve.vault.internal.age.Recipient;
import dev.sieve.vault.internal.age.Secret;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;

/** What an age file has before its chunks: the header, then a nonce from which their key is derived. */
final class AgeStart {
    private static final int NONCE_BYTES = 16;

    private final Header header;
    private final byte[] nonce;

    private AgeStart(Header header, byte[] nonce) {
        this.header = header;
        this.nonce = nonce;
    }

    static PayloadKey write(List<? extends Recipient> recipients, ByteArrayOutputStream out) throws SieveException {
        try (Secret fileKey = Header.newFileKey()) {
            byte[] nonce = Secret.randomBytes(NONCE_BYTES);
            out.writeBytes(Header.write(fileKey, recipients));
            out.writeBytes(nonce);
            return derive(fileKey, nonce);
        }
    }

    static AgeStart read(Input in) throws IOException {
        return new AgeStart(Header.read(in), field(in, NONCE_BYTES));
    }

    static byte[] field(Input in, int bytes) throws IOException {
        byte[] field = in.take(bytes);
        if (field.length < bytes) throw Damage.headerCut();
        return field;
    }

    Header header() {
        return header;
    }

    PayloadKey unlock(List<? extends Identity> identities) throws SieveException {
        try (Secret fileKey = header.unlock(identities)) {
            return derive(fileKey, nonce);
        }
    }

    private static PayloadKey derive(Secret fileKey, byte[] nonce) {
        return new PayloadKey(
                Suite.AGE,
                fileKey.derive(nonce, "payload"),
                new byte[Suite.AGE.algorithm().nonceBytes()]);
    }
}
