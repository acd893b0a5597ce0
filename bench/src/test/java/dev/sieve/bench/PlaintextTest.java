package dev.sieve.bench;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class PlaintextTest {
    private final Plaintext text = new Plaintext(Texts.MEGABYTE + 100);

    @Test
    void theCheckerRefusesAWrongByteAndAWrongLength() throws IOException {
        byte[] bytes = Channels.newInputStream(text.reader()).readAllBytes();
        check(bytes);
        assertThatThrownBy(() -> check(Arrays.copyOf(bytes, bytes.length - 1))).hasMessageContaining("instead of");
        bytes[bytes.length - 1] ^= 1;
        assertThatThrownBy(() -> check(bytes)).hasMessageContaining("came back wrong");
    }

    private void check(byte[] bytes) throws IOException {
        try (WritableByteChannel checker = text.checker()) {
            checker.write(ByteBuffer.wrap(bytes));
        }
    }
}
