package dev.sieve.internal.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sieve.internal.os.Buffers;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Random;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.modes.AEADCipher;
import org.bouncycastle.crypto.modes.ChaCha20Poly1305;
import org.bouncycastle.crypto.modes.GCMBlockCipher;
import org.bouncycastle.crypto.params.AEADParameters;
import org.bouncycastle.crypto.params.KeyParameter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The product derives keys with Bouncy Castle and tags with the JDK or OpenSSL; the reference does the reverse. */
class FrameMacTest {
    private static final byte[] SECRET = "thirty-two bytes of test secret.".getBytes(US_ASCII);
    private static final byte[] TRANSCRIPT = "an opening and a nonce".getBytes(US_ASCII);

    private final SessionSecret secret = new SessionSecret(SECRET.clone());

    @ParameterizedTest
    @CsvSource({
        "GMAC,gmac,false",
        "GMAC,gmac,true",
        "CHACHA20_POLY1305,poly1305,false",
        "CHACHA20_POLY1305,poly1305,true"
    })
    void tagsAreThoseOfAnIndependentComputation(MacSuite suite, String label, boolean useNative) throws Exception {
        byte[] key = hkdf(TRANSCRIPT, "sieve/1 " + label + " client");
        if (useNative) {
            assumeTrue(FrameMac.loadNative(), "needs OpenSSL's libcrypto");
            try (MacFunction function = LibcryptoMacFunction.create(suite, key)) {
                assertThat(function).isNotNull();
            }
        }
        Random random = new Random(1);
        long frames = 0;
        try (FrameMac mac = secret.frameMac(Role.CLIENT, TRANSCRIPT, suite, useNative)) {
            for (int length : new int[] {0, 1, 15, 16, 17, 2047, 2048, 2049, 70_001, 256 * 1024, 0}) {
                byte[] payload = new byte[length];
                random.nextBytes(payload);
                long block = random.nextLong(Long.MAX_VALUE);
                int cut = random.nextInt(length + 1);
                ByteBuf parts = Buffers.POOL
                        .compositeDirectBuffer()
                        .addComponent(
                                true,
                                Buffers.direct(cut + 3)
                                        .writeZero(3)
                                        .writeBytes(payload, 0, cut)
                                        .skipBytes(3))
                        .addComponent(true, Buffers.direct(length - cut).writeBytes(payload, cut, length - cut));
                assertThat(mac.next().mac(block, parts)).isEqualTo(referenceTag(suite, key, frames++, block, payload));
                assertThat(parts.readableBytes()).isEqualTo(length);
                parts.release();
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTagHoldsOnlyForItsPayloadBlockTurnDirectionAndChannel(MacSuite suite) {
        ByteBuf payload = Buffers.direct(4).writeInt(7);
        try (FrameMac sealer = secret.frameMac(Role.CLIENT, TRANSCRIPT, suite, true)) {
            byte[] tag = sealer.next().mac(3, payload);
            FrameMac verifier = secret.frameMac(Role.CLIENT, TRANSCRIPT, suite, false);
            assertThat(verifies(verifier, 3, payload, tag)).isTrue();
            assertThat(verifies(verifier, 3, payload, tag)).as("repeated").isFalse();
            assertThat(verifies(secret.frameMac(Role.CLIENT, TRANSCRIPT, suite, false), 4, payload, tag))
                    .isFalse();
            assertThat(verifies(secret.frameMac(Role.SERVER, TRANSCRIPT, suite, false), 3, payload, tag))
                    .isFalse();
            assertThat(verifies(secret.frameMac(Role.CLIENT, new byte[1], suite, false), 3, payload, tag))
                    .isFalse();
            assertThat(verifies(secret.frameMac(Role.CLIENT, TRANSCRIPT, suite, false), 3, payload.setInt(0, 6), tag))
                    .isFalse();
        } finally {
            payload.release();
        }
    }

    @Test
    void proofsAreThoseOfAnIndependentComputation() throws GeneralSecurityException {
        assertThat(secret.proof(Role.CLIENT, TRANSCRIPT))
                .isEqualTo(hmac(hkdf(new byte[32], "sieve/1 join client"), TRANSCRIPT));
        assertThat(secret.proof(Role.SERVER, TRANSCRIPT))
                .isEqualTo(hmac(hkdf(new byte[32], "sieve/1 join server"), TRANSCRIPT));
    }

    @Test
    void aClosedSecretIsWipedAndProvesNothing() {
        byte[] exposed = secret.exposeSecret();
        secret.close();
        assertThat(exposed).containsOnly(0);
        assertThatThrownBy(() -> secret.proof(Role.CLIENT, TRANSCRIPT)).isInstanceOf(IllegalStateException.class);
    }

    private static boolean verifies(FrameMac mac, long block, ByteBuf payload, byte[] expected) {
        return Arrays.equals(mac.next().mac(block, payload), expected);
    }

    private static byte[] referenceTag(MacSuite suite, byte[] key, long frames, long block, byte[] payload)
            throws InvalidCipherTextException {
        AEADCipher aead =
                suite == MacSuite.GMAC ? GCMBlockCipher.newInstance(AESEngine.newInstance()) : new ChaCha20Poly1305();
        byte[] nonce = ByteBuffer.allocate(12).putLong(4, frames).array();
        byte[] data = ByteBuffer.allocate(12 + payload.length)
                .putLong(block)
                .putInt(payload.length)
                .put(payload)
                .array();
        aead.init(true, new AEADParameters(new KeyParameter(key), 128, nonce, data));
        byte[] tag = new byte[16];
        aead.doFinal(tag, 0);
        return tag;
    }

    /** RFC 5869, for one block of output. */
    private static byte[] hkdf(byte[] salt, String info) throws GeneralSecurityException {
        return hmac(hmac(salt, SECRET), (info + "\1").getBytes(US_ASCII));
    }

    private static byte[] hmac(byte[] key, byte[] data) throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, "HmacSHA256"));
        return mac.doFinal(data);
    }
}
