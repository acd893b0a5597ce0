package dev.sieve.bench.edge;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.interfaces.RSAPrivateCrtKey;
import java.security.spec.RSAPrivateCrtKeySpec;
import javax.crypto.Cipher;

/**
 * The paper's RSA-2048 forms, with two exponents e1 and e2 on one modulus. The owner pads each 245 bytes by PKCS #1.
 *
 * <p>Second encryption: the owner applies e1, the edge e2, and the viewer d1 d2. First decryption: the owner applies
 * e1 e2, the edge d1, and the viewer d2. A decrypting edge is given the primes, as in the paper, which makes it about
 * three times as fast; it could work them out from e1 and d1 anyway.
 */
final class RsaSplit extends Rewriting {
    private static final int PLAIN_BLOCK_BYTES = NativeRsa.BLOCK_BYTES - 11;
    private static final BigInteger E1 = BigInteger.valueOf(65_537);

    /** The next prime. The paper does not say which it took. */
    private static final BigInteger E2 = BigInteger.valueOf(65_539);

    private final boolean edgeDecrypts;
    private final NativeRsa owner;
    private final NativeRsa edge;
    private final PrivateKey viewer;

    RsaSplit(boolean edgeDecrypts) throws IOException, GeneralSecurityException {
        this.edgeDecrypts = edgeDecrypts;
        RSAPrivateCrtKey primes = generate();
        owner = new NativeRsa(key(primes, edgeDecrypts ? E1.multiply(E2) : E1));
        edge = new NativeRsa(key(primes, edgeDecrypts ? E1 : E2));
        viewer = key(primes, edgeDecrypts ? E2 : E1.multiply(E2));
    }

    @Override
    public byte[] protect(byte[] plain) throws IOException {
        int blocks = (plain.length + PLAIN_BLOCK_BYTES - 1) / PLAIN_BLOCK_BYTES;
        ByteBuffer encrypted = ByteBuffer.allocate(blocks * NativeRsa.BLOCK_BYTES);
        ByteBuffer block = ByteBuffer.allocateDirect(NativeRsa.BLOCK_BYTES);
        for (int at = 0; at < plain.length; at += PLAIN_BLOCK_BYTES) {
            int length = Math.min(PLAIN_BLOCK_BYTES, plain.length - at);
            owner.padAndEncrypt(block.clear().put(0, plain, at, length), length);
            encrypted.put(block);
        }
        return encrypted.array();
    }

    @Override
    Pass newPass() {
        return blocks -> {
            for (int at = 0; at < blocks.remaining(); at += NativeRsa.BLOCK_BYTES) {
                ByteBuffer block = blocks.slice(at, NativeRsa.BLOCK_BYTES);
                if (edgeDecrypts) edge.decrypt(block);
                else edge.encrypt(block);
            }
        };
    }

    @Override
    public byte[] view(String origin, String name) throws IOException, GeneralSecurityException {
        byte[] encrypted = Form.download(origin, name);
        Cipher cipher = Cipher.getInstance("RSA/ECB/PKCS1Padding");
        cipher.init(Cipher.DECRYPT_MODE, viewer);
        ByteArrayOutputStream plain = new ByteArrayOutputStream();
        for (int at = 0; at < encrypted.length; at += NativeRsa.BLOCK_BYTES) {
            plain.writeBytes(cipher.doFinal(encrypted, at, NativeRsa.BLOCK_BYTES));
        }
        return plain.toByteArray();
    }

    @Override
    public void close() {
        owner.close();
        edge.close();
    }

    /** Java sees to it that e1 has an inverse, and we that e2 has. */
    private static RSAPrivateCrtKey generate() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(NativeRsa.BLOCK_BYTES * Byte.SIZE);
        while (true) {
            RSAPrivateCrtKey key =
                    (RSAPrivateCrtKey) generator.generateKeyPair().getPrivate();
            if (totient(key).gcd(E2).equals(BigInteger.ONE)) return key;
        }
    }

    private static BigInteger totient(RSAPrivateCrtKey key) {
        return key.getPrimeP().subtract(BigInteger.ONE).multiply(key.getPrimeQ().subtract(BigInteger.ONE));
    }

    private static PrivateKey key(RSAPrivateCrtKey primes, BigInteger e) throws GeneralSecurityException {
        BigInteger d = e.modInverse(totient(primes));
        BigInteger p = primes.getPrimeP();
        BigInteger q = primes.getPrimeQ();
        return KeyFactory.getInstance("RSA")
                .generatePrivate(new RSAPrivateCrtKeySpec(
                        primes.getModulus(),
                        e,
                        d,
                        p,
                        q,
                        d.mod(p.subtract(BigInteger.ONE)),
                        d.mod(q.subtract(BigInteger.ONE)),
                        primes.getCrtCoefficient()));
    }
}
