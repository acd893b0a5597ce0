package dev.sieve.vault.internal.cipher;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import org.bouncycastle.crypto.engines.XSalsa20Engine;
import org.bouncycastle.crypto.macs.Poly1305;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;

/** Secret boxes from Bouncy Castle's parts, as section 9 of Bernstein's "Cryptography in NaCl" joins them. */
final class JavaBox extends Aead {
    private final KeyParameter key;
    private final XSalsa20Engine stream = new XSalsa20Engine();
    private final Poly1305 mac = new Poly1305();
    private byte[] text = new byte[0];

    JavaBox(byte[] key) {
        super(Algorithm.XSALSA20_POLY1305);
        this.key = new KeyParameter(key);
    }

    @Override
    void doEncrypt(byte[] nonce, ByteBuffer plain, ByteBuffer encrypted) {
        int length = plain.remaining();
        start(nonce, length);
        plain.get(text, 0, length);
        stream.processBytes(text, 0, length, text, 0);
        encrypted.put(tag(length)).put(text, 0, length);
    }

    @Override
    boolean doDecrypt(byte[] nonce, ByteBuffer encrypted, ByteBuffer plain) {
        int length = plain.remaining();
        start(nonce, length);
        byte[] claimed = new byte[TAG_BYTES];
        encrypted.get(claimed).get(text, 0, length);
        if (!MessageDigest.isEqual(claimed, tag(length))) return false;
        stream.processBytes(text, 0, length, text, 0);
        plain.put(text, 0, length);
        return true;
    }

    /** The first bytes of the key stream are the key of the tag. */
    private void start(byte[] nonce, int length) {
        if (text.length < length) text = new byte[length];
        stream.init(true, new ParametersWithIV(key, nonce));
        byte[] macKey = new byte[KEY_BYTES];
        stream.processBytes(macKey, 0, KEY_BYTES, macKey, 0);
        mac.init(new KeyParameter(macKey));
    }

    private byte[] tag(int length) {
        byte[] tag = new byte[TAG_BYTES];
        mac.update(text, 0, length);
        mac.doFinal(tag, 0);
        return tag;
    }

    @Override
    public boolean isNative() {
        return false;
    }

    @Override
    void wipe() {
        Arrays.fill(key.getKey(), (byte) 0);
        Arrays.fill(text, (byte) 0);
    }
}
