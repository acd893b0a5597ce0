package dev.sieve.vault.internal.file;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.sieve.vault.internal.age.Identity;
import dev.sieve.vault.internal.age.KeyFile;
import dev.sieve.vault.internal.age.Passphrase;
import dev.sieve.vault.internal.age.X25519Identity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that the first release wrote, which every later one must open. Their key and passphrase guard nothing. */
@Tag("also-without-native")
class FixturesTest {
    private static final Path FOLDER = Path.of("src/test/resources/fixtures/v1");

    @ParameterizedTest
    @CsvSource({"x25519.age,14000", "aes-256-gcm.sieve,4000", "xsalsa20-poly1305.sieve,4000", "passphrase.age,10"})
    void opens(String name, int lines) throws IOException {
        List<Identity> identities =
                new ArrayList<>(KeyFile.read(FOLDER.resolve("identity.txt"), X25519Identity::parse));
        identities.add(new Passphrase("guards nothing \u00e9".toCharArray(), 1));
        String counting =
                IntStream.rangeClosed(1, lines).mapToObj(n -> n + "\n").collect(Collectors.joining());

        assertArrayEquals(
                counting.getBytes(US_ASCII), Samples.seek(Files.readAllBytes(FOLDER.resolve(name)), identities));
    }
}
