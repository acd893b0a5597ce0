package dev.sieve.vault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sieve.cli.Cli;
import dev.sieve.nightly.Programs;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nobody's files depend on Sieve to be opened. */
class OtherToolsTest {
    private static final int[] SIZES = {0, 65_536, 700_001};

    @RegisterExtension
    final Rig rig = new Rig();

    private Path key;
    private String recipient;
    private Path encrypted;
    private Path opened;

    @BeforeEach
    void makeKey() throws Exception {
        key = rig.root().resolve("key");
        encrypted = rig.root().resolve("sealed");
        opened = rig.root().resolve("opened");
        recipient = run("vault", "keygen", "-o", key).strip();
    }

    @Test
    void filesAndKeysPassBothWaysWithAge() throws Exception {
        Path theirs = rig.root().resolve("theirs");
        Programs.run("age-keygen", "-o", theirs);
        assertThat(Programs.run("age-keygen", "-y", key).strip()).isEqualTo(recipient);
        String theirRecipient = run("vault", "keygen", "-y", theirs).strip();
        for (int size : SIZES) {
            Path plain = rig.write("plain", Rig.randomBytes(size, size));
            run("vault", "encrypt", plain, "-r", recipient, "-r", theirRecipient, "-o", encrypted);
            Files.write(opened, new byte[0]); // Some versions of age make no file for no bytes.
            Programs.run("age", "-d", "-i", theirs, "-o", opened, encrypted);
            assertThat(opened).hasSameBinaryContentAs(plain);

            for (String armour : List.of("--armor=false", "--armor=true")) {
                Files.delete(opened);
                Programs.run("age", armour, "-r", theirRecipient, "-r", recipient, "-o", encrypted, plain);
                run("vault", "decrypt", encrypted, "-i", key, "-o", opened);
                assertThat(opened).hasSameBinaryContentAs(plain);
            }
        }
    }

    @Test
    void ageOpensAFileWithAPassphrase() throws Exception {
        Path plain = rig.write("plain", "text");
        run("vault", "encrypt", plain, "--passphrase-file", rig.write("phrase", "caf\u00e9\n"), "-o", encrypted);
        Programs.run("age", "--version");
        Programs.run("script", "--version");

        // It asks only a terminal.
        Programs.run(
                "sh",
                "-c",
                "cd \"$0\" && script -qec 'age -d -o opened sealed' /dev/null < \"$1\"",
                rig.root(),
                rig.source().resolve("phrase"));

        assertThat(opened).hasSameBinaryContentAs(plain);
    }

    @ParameterizedTest
    @ValueSource(strings = {"aes-256-gcm", "xsalsa20-poly1305"})
    void pycaAndPyNaClOpenTheContainer(String cipher) throws Exception {
        Programs.run("age", "--version");
        String probe = "python3 -c 'import cryptography.cobblestone, nacl.secret' && echo present; true";
        assumeTrue(
                Programs.run("sh", "-c", probe).equals("present\n"), "needs python3 with cryptography 50 and PyNaCl");
        for (int size : SIZES) {
            Path plain = rig.write("plain", Rig.randomBytes(size, size));
            run("vault", "encrypt", plain, "-r", recipient, "--cipher", cipher, "-o", encrypted);
            Files.deleteIfExists(opened);

            Programs.run("python3", "../examples/open_container.py", encrypted, key, opened);

            assertThat(opened).hasSameBinaryContentAs(plain);
        }
    }

    private String run(Object... arguments) {
        Finished finished = Cli.run(rig, arguments);
        assertThat(finished.exitCode()).as(finished.err()).isZero();
        return finished.out();
    }
}
