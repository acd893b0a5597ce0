package dev.sieve.bench.edge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sieve.bench.Texts;
import dev.sieve.bench.Trials;
import dev.sieve.bench.ciphers.Gcrypt;
import dev.sieve.vault.internal.cipher.Algorithm;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class EdgeBenchTest {
    private static final String NAME = "0-0.m4s";

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(Contender.class)
    void theViewerGetsWhatTheOwnerStored(Contender contender) throws Exception {
        assumeTrue(Gcrypt.isInstalled() && Algorithm.AES_256_GCM.isNative(), "needs libgcrypt and libcrypto");
        // Of the fast forms, more than the server reads at a time.
        byte[] segment = Texts.prose(contender.name().startsWith("RSA") ? 1000 : 100_000);
        try (Stand stand = new Stand(contender, Map.of(NAME, segment), folder)) {
            stand.verify(NAME);
            segment[0] ^= 1;
            assertThatThrownBy(() -> stand.verify(NAME)).hasMessageContaining("came back wrong");
        }
    }

    @Test
    void theViewersKeyIsOfNoUseWithoutTheEdge() throws Exception {
        assumeTrue(Algorithm.AES_256_GCM.isNative(), "needs libcrypto");
        try (Form form = new RsaSplit(false);
                Stand skipped =
                        new Stand(Contender.PASSTHROUGH, Map.of(NAME, form.protect(Texts.prose(1000))), folder)) {
            assertThatThrownBy(() -> form.view(skipped.url(), NAME)).isInstanceOf(GeneralSecurityException.class);
        }
    }

    @Test
    void wrkIsAdmittedAndARefusalFailsTheRun() throws Exception {
        Trials.assumeInstalled("wrk");
        try (Stand stand = new Stand(Contender.SIEVE, EdgeCommand.segments(10), folder)) {
            assertThat(untilAnswered(seconds -> stand.load(2, seconds)).megabytesPerSecond())
                    .isPositive();
            Wrk stranger = new Wrk(stand.url(), List.of(NAME), "", 1);
            assertThatThrownBy(() -> untilAnswered(seconds -> stranger.run(1, seconds, folder)))
                    .hasMessageContaining("requests failed");
        }
    }

    private interface Load {
        Wrk.Result run(int seconds) throws IOException;
    }

    /** wrk stops by the clock, and a run that ends before the first answer shows nothing either way. */
    private static Wrk.Result untilAnswered(Load load) throws IOException {
        for (int seconds = 1; ; seconds *= 2) {
            Wrk.Result result = load.run(seconds);
            if (result.requestsPerSecond() > 0 || seconds >= 16) return result;
        }
    }
}
