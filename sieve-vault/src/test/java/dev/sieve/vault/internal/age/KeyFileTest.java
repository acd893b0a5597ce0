package dev.sieve.vault.internal.age;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyFileTest {
    private final X25519Identity key = X25519Identity.generate();

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsWhatEditorsSave(String charset) throws IOException {
        String text = "\ufeff# cl\u00e9\r\n\r\n  " + key.exposeText() + " \r\n\ufeff" + key.exposeText();
        Path file = Files.writeString(folder.resolve("k"), text, Charset.forName(charset));

        assertThat(KeyFile.read(file, X25519Identity::parse))
                .extracting(identity -> identity.recipient().toString())
                .containsExactly(key.recipient().toString(), key.recipient().toString());
    }

    @Test
    void aRefusalNamesTheLineAndTheCauseButNoSecret() throws IOException {
        String secret = key.exposeText();
        Map<String, String> causes = Map.of(
                secret.substring(0, 70),
                "line 2: it is mistyped",
                secret.toLowerCase(Locale.ROOT),
                "line 2: it does not start with",
                key.recipient().toString(),
                "line 2: it is a recipient",
                "-----BEGIN OPENSSH",
                "not supported",
                "age-encryption.org/v1",
                "encrypted file",
                "1",
                "line 2",
                "",
                "holds no key",
                (secret + "\n").repeat(Header.MAX_STANZAS + 1),
                "over 1,024 keys",
                " ".repeat(1 << 20),
                "over 1 MiB");
        for (Map.Entry<String, String> each : causes.entrySet()) {
            Path file = Files.writeString(folder.resolve("k"), "# first\n" + each.getKey());
            assertThatThrownBy(() -> KeyFile.read(file, line -> line.equals(secret) ? key : X25519Identity.parse(line)))
                    .hasMessageContaining(each.getValue())
                    .hasMessageNotContaining(secret.substring(20, 40));
        }
        assertThatThrownBy(() -> KeyFile.read(Path.of(secret), X25519Identity::parse))
                .hasMessageNotContaining(secret.substring(20, 40));
    }

    @Test
    void aRecipientThatHidesNothingIsRefused() {
        assertThatThrownBy(() -> X25519Recipient.parse(KeyText.encode("age", new byte[Curve.BYTES])))
                .hasMessageContaining("low order");
        assertThatThrownBy(() -> X25519Recipient.parse(key.exposeText())).hasMessageContaining("it is a secret key");
    }

    @Test
    void everyTypingErrorInARecipientIsCaught() {
        String text = key.recipient().toString();
        for (int at = 0; at < text.length(); at++) {
            for (String typed : List.of("", "1", "b", "\u00e9", text.charAt(at) == 'q' ? "p" : "q")) {
                String wrong = text.substring(0, at) + typed + text.substring(at + 1);
                if (wrong.equals(text)) continue;
                assertThatThrownBy(() -> X25519Recipient.parse(wrong))
                        .isExactlyInstanceOf(IllegalArgumentException.class)
                        .hasMessageContaining("; ");
            }
        }
    }
}
