package dev.sieve.bench.ciphers;

import static dev.sieve.bench.process.Programs.words;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sieve.bench.Texts;
import dev.sieve.bench.Trials;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CiphersTest {
    @TempDir
    Path folder;

    @BeforeEach
    void needsTheLibrary() {
        assumeTrue(Gcrypt.isInstalled(), "needs libgcrypt");
    }

    /** A wrong number from gcrypt.h would still make the round trip. */
    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = ".*_CBC")
    void aSectorIsWhatBouncyCastleMakesOfIt(Gcrypt.Kind kind) throws Exception {
        String[] name = kind.name().split("_", -1);
        byte[] key = kind.newKey();
        assertThat(key).hasSize(Integer.parseInt(name[1]) / 8);
        byte[] plain = Texts.prose(2 * Sectors.SECTOR_BYTES);
        ByteArrayOutputStream stored = new ByteArrayOutputStream();
        new Sectors(kind, key)
                .encrypt(Channels.newChannel(new ByteArrayInputStream(plain)), Channels.newChannel(stored));

        Cipher other = Cipher.getInstance(name[0] + "/CBC/NoPadding", new BouncyCastleProvider());
        byte[] secondSector = Arrays.copyOf(new byte[] {1}, other.getBlockSize());
        other.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, name[0]), new IvParameterSpec(secondSector));
        assertThat(stored.toByteArray())
                .hasSameSizeAs(plain)
                .endsWith(other.doFinal(plain, Sectors.SECTOR_BYTES, Sectors.SECTOR_BYTES));
    }

    @Test
    void allElevenMakeTheRoundTrip() throws IOException {
        Trials.run(folder, words("ciphers --megabytes=1 --rounds=1 --frames=0"));
        JsonNode rows = Trials.rows(folder.resolve("ciphers/raw.json"));
        assertThat(rows.findValues("read MB/s")).hasSize(11).allMatch(speed -> speed.asDouble() > 0);
    }

    @Test
    void aVideoIsTranscodedThroughACipher() throws IOException {
        Trials.assumeInstalled("ffmpeg", "mkfifo");
        Transcoding.Job job = new Transcoding(folder, 2).run(new Sectors(Gcrypt.Kind.AES_256_XTS));
        assertThat(List.of(job.ffmpeg(), job.cipher())).allMatch(usage -> usage.cpuSeconds() > 0);
    }
}
