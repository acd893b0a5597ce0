package dev.sieve.vault.internal.cipher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AeadTest {
    @ParameterizedTest
    @EnumSource
    void nativeCodeAndJavaAgree(Algorithm algorithm) {
        assumeTrue(algorithm.isNative(), "needs the system's libcrypto and libsodium");
        Random random = new Random(3);
        byte[] key = new byte[Aead.KEY_BYTES];
        byte[] nonce = new byte[algorithm.nonceBytes()];
        random.nextBytes(key);
        try (Aead fast = algorithm.create(key);
                Aead java = algorithm.inJava(key)) {
            for (int length : new int[] {0, 1, 15, 16, 31, 32, 33, 64, 1000, 65_536}) {
                random.nextBytes(nonce);
                byte[] text = new byte[length];
                random.nextBytes(text);
                ByteBuffer plain = buffer(length, random).put(text).reset();
                ByteBuffer byFast = buffer(length + Aead.TAG_BYTES, random);
                ByteBuffer byJava = buffer(length + Aead.TAG_BYTES, random);

                fast.encrypt(nonce, plain, byFast);
                java.encrypt(nonce, plain, byJava);

                assertThat(byFast.reset()).isEqualTo(byJava.reset());
                for (Aead decryptor : List.of(fast, java, java)) {
                    ByteBuffer opened = buffer(length, random);
                    assertThat(decryptor.decrypt(nonce, byFast, opened)).isTrue();
                    assertThat(opened.reset()).isEqualTo(plain);
                }
                int at = byFast.position() + random.nextInt(byFast.remaining());
                byFast.put(at, (byte) ~byFast.get(at));
                for (Aead decryptor : List.of(fast, java)) {
                    ByteBuffer opened = buffer(length, random);
                    assertThat(decryptor.decrypt(nonce, byFast, opened)).isFalse();
                    assertThat(opened.remaining()).isEqualTo(length);
                }
            }
        }
    }

    /** Direct or not, and marked somewhere past its start. */
    private static ByteBuffer buffer(int length, Random random) {
        int offset = random.nextInt(9);
        int capacity = offset + length;
        return (random.nextBoolean() ? ByteBuffer.allocate(capacity) : ByteBuffer.allocateDirect(capacity))
                .position(offset)
                .mark();
    }

    @ParameterizedTest
    @EnumSource
    void nativeCodeIsNeverGivenTooLittleOrAFreedContext(Algorithm algorithm) {
        byte[] nonce = new byte[algorithm.nonceBytes()];
        ByteBuffer plain = ByteBuffer.allocateDirect(10);
        Aead aead = algorithm.create(new byte[Aead.KEY_BYTES]);

        assertThatThrownBy(() -> aead.encrypt(nonce, plain, ByteBuffer.allocateDirect(25)))
                .isInstanceOf(BufferOverflowException.class);
        assertThatThrownBy(() -> aead.encrypt(new byte[8], plain, ByteBuffer.allocateDirect(26)))
                .hasMessageContaining("nonce");
        assertThatThrownBy(() -> algorithm.create(new byte[16])).hasMessageContaining("key");
        aead.close();
        aead.close();
        assertThatThrownBy(() -> aead.encrypt(nonce, plain, ByteBuffer.allocateDirect(26)))
                .hasMessageContaining("closed");
    }
}
