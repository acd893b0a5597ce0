package dev.sieve.vault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sieve.cli.Cli;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import dev.sieve.rig.SieveProcess;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code vault keygen}, {@code encrypt} and {@code decrypt}. */
class VaultCommandsTest {
    private static final byte[] PLAIN = Rig.randomBytes(1, 200_000);

    @RegisterExtension
    final Rig rig = new Rig();

    private Path key;
    private String recipient;
    private Path plain;
    private Path encrypted;
    private Path out;

    @BeforeEach
    void encryptOne() throws IOException {
        plain = rig.write("plain", PLAIN);
        key = rig.source().resolve("key");
        encrypted = rig.source().resolve("sealed");
        out = Files.createDirectories(rig.inbox()).resolve("out");
        recipient = done("keygen", "-o", key).out().strip();
        done("encrypt", plain, "-r", recipient, "-o", encrypted);
    }

    @Test
    void aKeyIsPrivateAndNeverReplaced() throws IOException {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(key)))
                .isEqualTo("rw-------");
        fails(2, "would lose its files", "keygen", "-o", key);
        fails(2, "would replace a file that this command reads", "decrypt", encrypted, "-i", key, "-o", key);
        assertThat(done("keygen", "-y", key).out()).isEqualTo(recipient + "\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"chacha20-poly1305", "AES-256-GCM", "xsalsa20-poly1305"})
    void filesAndPipesReachEveryRecipient(String cipher) throws IOException {
        Path second = rig.source().resolve("second");
        Path list = rig.write("list", done("keygen", "-o", second).out());
        byte[] piped = Cli.run(Map.of(), PLAIN, "vault", "encrypt", "-r", recipient, "-R", list, "--cipher", cipher)
                .rawOut();

        assertArrayEquals(
                PLAIN,
                Cli.run(Map.of(), piped, "vault", "decrypt", "-", "-i", key, "-o", "-")
                        .rawOut());
        done("decrypt", Files.write(encrypted, piped), "-i", second, "-o", out, "--threads", 3);

        assertArrayEquals(PLAIN, Files.readAllBytes(out));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(out)))
                .isEqualTo("rw-------");
    }

    @Test
    void aPassphraseComesFromAFileOrTheEnvironment() throws IOException {
        done("encrypt", plain, "--passphrase-file", rig.write("phrase", "\ufeffcaf\u00e9 noir\r\n"), "-o", encrypted);

        Finished opened =
                Cli.run(Map.of("SIEVE_PASSPHRASE", "caf\u00e9 noir"), new byte[0], "vault", "decrypt", encrypted);

        assertArrayEquals(PLAIN, opened.rawOut());
        fails(2, "--passphrase-file", "decrypt", encrypted, "-o", out);
        fails(4, "it was encrypted with a passphrase", "decrypt", encrypted, "-i", key, "-o", out);
    }

    @Test
    void aPassphraseThatDecodingWouldWeakenIsRefused() throws IOException {
        byte[] windows1251 = {(byte) 0xef, (byte) 0xe0, (byte) 0xf0, (byte) 0xee, (byte) 0xeb, (byte) 0xfc};
        fails(2, "not UTF-8", "encrypt", plain, "--passphrase-file", rig.write("phrase", windows1251), "-o", out);
    }

    @ParameterizedTest
    @CsvSource({"0-0,0,1", "65535-65536,65535,65537", "64K-,65536,200000", "199999-9G,199999,200000"})
    void aRangeIsTheSameFromAFileAPipeAndArmour(String range, int from, int to) throws IOException {
        byte[] file = Files.readAllBytes(encrypted);
        Path armoured = rig.write(
                "armoured",
                "\ufeff\r\n-----BEGIN AGE ENCRYPTED FILE-----\r\n"
                        + Base64.getMimeEncoder(64, new byte[] {'\r', '\n'}).encodeToString(file)
                        + "\r\n-----END AGE ENCRYPTED FILE-----");
        for (Object input : List.of(encrypted, "-", armoured)) {
            Finished part = Cli.run(Map.of(), file, "vault", "decrypt", input, "-i", key, "--range", range);
            assertArrayEquals(Arrays.copyOfRange(PLAIN, from, to), part.rawOut(), part.err());
        }
    }

    @Test
    void aRangeCountsFromTheEndOrIsRefused() throws IOException {
        assertArrayEquals(
                Arrays.copyOfRange(PLAIN, 199_990, 200_000),
                done("decrypt", encrypted, "-i", key, "--range", "-10").rawOut());
        fails(2, "there are 200000", "decrypt", encrypted, "-i", key, "--range", "200000-", "-o", out);
        fails(2, "holds no byte", "decrypt", encrypted, "-i", key, "--range", "5-4", "-o", out);
        fails(2, "is not a range", "decrypt", encrypted, "-i", key, "--range", "5", "-o", out);
    }

    @Test
    void aFailureSaysWhichAndLeavesWhatWasThere() throws IOException {
        Path other = rig.source().resolve("other");
        done("keygen", "-o", other);
        fails(4, "sealed: wrong key", "decrypt", encrypted, "-i", other, "-o", out);
        byte[] file = Files.readAllBytes(encrypted);
        Files.write(encrypted, Arrays.copyOf(file, file.length + 1));
        fails(5, "sealed: its content is extended", "decrypt", encrypted, "-i", key, "-o", out);
        Files.write(encrypted, Arrays.copyOf(file, file.length - 1));
        fails(5, "is truncated", "decrypt", encrypted, "-i", key, "-o", out);
        fails(5, "is truncated", "decrypt", encrypted, "-i", key, "-o", out, "--range", "0-9");

        assertThat(vault("decrypt", encrypted, "-i", key, "-o", plain).exitCode())
                .isEqualTo(5);
        assertArrayEquals(PLAIN, Files.readAllBytes(plain));
    }

    @Test
    void wrongOptionsAreRefusedBeforeAnythingIsWritten() throws IOException {
        fails(2, "nobody could open it", "encrypt", plain, "-o", out);
        fails(2, "never both", "encrypt", plain, "-r", recipient, "-p", "-o", out);
        fails(2, "mistyped", "encrypt", plain, "-r", recipient.substring(0, 61), "-o", out);
        fails(2, "it is a secret key", "encrypt", plain, "-r", key, "-o", out);
        fails(2, "choose chacha20-poly1305", "encrypt", plain, "-r", recipient, "--cipher", "aes-cbc", "-o", out);
        fails(2, "1 to 256", "encrypt", plain, "-r", recipient, "--threads", 0, "-o", out);
        fails(2, "is a folder", "encrypt", rig.source(), "-r", recipient);
        fails(2, "is a folder", "encrypt", plain, "-r", recipient, "-o", out + "/");
        fails(2, "would replace", "encrypt", plain, "-r", recipient, "-o", plain);
        fails(1, "no such file", "encrypt", rig.source().resolve("none"), "-r", recipient, "-o", out);
        fails(7, "cannot write", "encrypt", plain, "-r", recipient, "-o", out.resolve("below"));
        fails(2, "-i KEY", "decrypt", encrypted, "-o", out);
    }

    @Test
    void aLinkStaysALinkAndAFullDeviceIsReported() throws IOException {
        Path link = Files.createSymbolicLink(rig.source().resolve("link"), out);
        done("decrypt", encrypted, "-i", key, "-o", link);
        assertThat(link).isSymbolicLink();
        assertArrayEquals(PLAIN, Files.readAllBytes(out));
        Files.delete(out);

        assumeTrue(Files.exists(Path.of("/dev/full")), "needs /dev/full");
        fails(7, "no space", "decrypt", encrypted, "-i", key, "-o", "/dev/full");
    }

    @Test
    void theFileBehindADescriptorIsNeverReplaced() throws IOException {
        assumeTrue(Files.isDirectory(Path.of("/proc/self/fd")), "needs /proc");
        Path log = rig.write("log", "kept");
        try (FileChannel reading = FileChannel.open(log)) {
            fails(7, "not open for writing", "decrypt", encrypted, "-i", key, "-o", descriptorOf(log));
        }
        try (FileChannel appending = FileChannel.open(log, StandardOpenOption.APPEND)) {
            done("decrypt", encrypted, "-i", key, "-o", descriptorOf(log));
        }
        assertThat(Files.readAllBytes(log)).startsWith('k', 'e', 'p', 't').hasSize(4 + PLAIN.length);
    }

    private static File descriptorOf(Path file) throws IOException {
        for (File each : new File("/dev/fd").listFiles()) {
            if (each.getCanonicalPath().equals(file.toString())) return each;
        }
        throw new IOException(file + " is not open");
    }

    @Test
    void aSignalLeavesNoFile() throws Exception {
        Process process = SieveProcess.start(rig, "vault", "encrypt", "-r", recipient, "-o", out)
                .process();
        process.getOutputStream().write(PLAIN);
        assertThat(Rig.filesIn(rig.inbox())).singleElement().asString().startsWith(".sieve-");

        process.toHandle().destroy();

        assertThat(process.waitFor()).isNotZero();
        assertThat(Rig.filesIn(rig.inbox())).isEmpty();
    }

    private Finished vault(Object... arguments) {
        return Cli.run(
                rig, Stream.concat(Stream.of("vault"), Stream.of(arguments)).toArray());
    }

    private Finished done(Object... arguments) {
        Finished finished = vault(arguments);
        assertThat(finished.err()).isEmpty();
        assertThat(finished.exitCode()).isZero();
        return finished;
    }

    private void fails(int exitCode, String words, Object... arguments) throws IOException {
        Finished finished = vault(arguments);
        assertThat(finished.err()).contains(words).hasLineCount(1).doesNotContain("AGE-SECRET-KEY-1");
        assertThat(finished.exitCode()).isEqualTo(exitCode);
        assertThat(Rig.filesIn(rig.inbox())).isEmpty();
    }
}
