package dev.sieve.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServiceFitTest {
    private static final String FILE_EVENT = "{\"event\":\"file\",\"path\":\"a\",\"status\":\"sent\",\"bytes\":1}\n";

    @TempDir
    Path folder;

    @Test
    void theTwoMeasurementsOfTheThesisGiveItsTimes() throws IOException {
        String log = FILE_EVENT + summary(1, 1e6, 933) + summary(0, 0, 50) + summary(5, 5e6, 1552);
        Service service = fit(log, true);
        assertThat(service.setupSeconds()).isCloseTo(0.77825, within(1e-6));
        assertThat(service.fileSeconds()).isCloseTo(0.15475, within(1e-6));
        assertThat(service.distribution()).isEqualTo(Service.Distribution.FIXED);
        assertThat(fit(log, false).setupSeconds()).isCloseTo(0.76825, within(1e-6));
    }

    @Test
    void noisyTransfersGiveBackTheirTimesAndTheirSpread() throws IOException {
        Random random = new Random(1);
        StringBuilder log = new StringBuilder();
        for (int i = 0; i < 5000; i++) {
            int files = 1 + random.nextInt(20);
            int megabytes = random.nextInt(50);
            double noise = Math.exp(0.2 * random.nextGaussian() - 0.02);
            log.append(summary(files, megabytes * 1e6, (100 + 10 * files + 4 * megabytes) * noise));
        }
        Service service = fit(log.toString(), true);
        assertThat(service.setupSeconds()).isCloseTo(0.1, withinPercentage(8));
        assertThat(service.fileSeconds()).isCloseTo(0.01, withinPercentage(8));
        assertThat(service.megabyteSeconds()).isCloseTo(0.004, withinPercentage(8));
        assertThat(service.meanSeconds(10, 25)).isCloseTo(0.3, withinPercentage(1.5));
        assertThat(service.variation()).isCloseTo(0.2, within(0.015));
    }

    @Test
    void aWatchersNotesAndTheSkippingAfterItsRestartDoNotCount() throws IOException {
        String restart = summary(2, 2e6, 9000).replace("\"failed", "\"skipped\":700,\"failed");
        String log = "sieve: watching outbox\n" + restart + summary(1, 1e6, 30) + summary(5, 5e6, 70);
        assertThat(fit(log, false).meanSeconds(2, 2)).isCloseTo(0.03, within(1e-6));
    }

    @Test
    void noTimeIsFittedBelowZero() throws IOException {
        assertThat(fit(summary(1, 1, 100) + summary(5, 5, 90), true).fileSeconds())
                .isZero();
    }

    @Test
    void aLogThatCannotBeFittedSaysWhy() {
        assertThatThrownBy(() -> fit(FILE_EVENT, true)).hasMessageContaining("no summary");
        assertThatThrownBy(() -> fit(summary(1, 1, 50).replace("summary", "Summary"), true))
                .hasMessageContaining("line 1: the event 'Summary'");
        assertThatThrownBy(() -> fit(summary(2, 1, 50) + summary(2, 1, 60), true))
                .hasMessageContaining("same number of files");
        assertThatThrownBy(() -> fit(FILE_EVENT + "sent 3 files\n", true))
                .hasMessageContaining("line 2: not valid JSON");
        assertThatThrownBy(() -> fit(FILE_EVENT + summary(1, 1, -4), true))
                .hasMessageContaining("line 2: totalMs '-4.0'");
        assertThatThrownBy(() -> fit("sieve: a note\n{\"a\":\"" + "x".repeat(1_100_000), true))
                .hasMessageContaining("line 2: an event is over 1 MiB");
    }

    private Service fit(String log, boolean connecting) throws IOException {
        return Service.fit(Files.writeString(folder.resolve("send.jsonl"), log), connecting);
    }

    private static String summary(int files, double bytes, double totalMs) {
        return "{\"event\":\"summary\",\"files\":%s,\"failed\":0,\"bytes\":%s,\"responseMs\":%s,\"totalMs\":%s}\n"
                .formatted(files, bytes, totalMs - 10, totalMs);
    }
}
