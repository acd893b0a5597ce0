package dev.sieve.vault.internal.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sieve.SieveException;
import dev.sieve.vault.internal.age.Identity;
import dev.sieve.vault.internal.age.Passphrase;
import dev.sieve.vault.internal.age.X25519Identity;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.InflaterInputStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** The conformance vectors of the age specification, from C2SP's CCTV. */
@Tag("also-without-native")
class VectorsTest {
    private static final Path FOLDER = Path.of("../../shared/data/age/testdata");

    private static final Map<String, String> FAILURES = Map.of(
            "no match", "wrong (key|passphrase).*",
            "HMAC failure", "its header was altered.*",
            "header failure", "its header (is|has) .*",
            "payload failure", "its content .*",
            "armor failure", "its armour .*");

    @TestFactory
    List<DynamicTest> eachGivesItsExpectedResult() throws IOException {
        assumeTrue(Files.isDirectory(FOLDER), "needs the public test data in ../shared");
        try (Stream<Path> files = Files.list(FOLDER)) {
            List<DynamicTest> tests = files.sorted()
                    .map(file -> DynamicTest.dynamicTest(file.getFileName().toString(), () -> check(file)))
                    .toList();
            assertThat(tests).hasSizeGreaterThan(80);
            return tests;
        }
    }

    private static void check(Path vector) throws Exception {
        String[] parts = Files.readString(vector, ISO_8859_1).split("\n\n", 2);
        Map<String, String> fields = new HashMap<>();
        List<Identity> identities = new ArrayList<>();
        for (String line : parts[0].lines().toList()) {
            String[] field = line.split(": ", 2);
            fields.put(field[0], field[1]);
            if (field[0].equals("identity")) identities.add(X25519Identity.parse(field[1]));
            if (field[0].equals("passphrase")) identities.add(new Passphrase(field[1].toCharArray(), 1));
        }
        InputStream stored = new ByteArrayInputStream(parts[1].getBytes(ISO_8859_1));
        byte[] file;
        try (InputStream in = fields.containsKey("compressed") ? new InflaterInputStream(stored) : stored) {
            file = in.readAllBytes();
        }

        ByteArrayOutputStream released = new ByteArrayOutputStream();
        Throwable failure = catchThrowable(() -> new Decryptor(Samples.channel(file))
                .decrypt(identities, Channels.newChannel(released), Parallelism.of(2)));

        String expected = fields.get("expect");
        if (expected.equals("success")) assertThat(failure).isNull();
        else assertThat(failure).isInstanceOf(SieveException.class).hasMessageMatching(FAILURES.get(expected));
        if (fields.containsKey("payload")) {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(released.toByteArray());
            assertThat(HexFormat.of().formatHex(digest)).isEqualTo(fields.get("payload"));
        } else {
            assertThat(released.size()).isZero();
        }

        if (fields.containsKey("armored")) return;
        if (failure == null)
            assertThat(Arrays.equals(Samples.seek(file, identities), released.toByteArray()))
                    .isTrue();
        else assertThatThrownBy(() -> Samples.seek(file, identities)).isInstanceOf(SieveException.class);
    }
}
