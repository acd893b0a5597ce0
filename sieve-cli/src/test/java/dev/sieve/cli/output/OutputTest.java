package dev.sieve.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sieve.FileResult;
import dev.sieve.TransferReport;
import dev.sieve.TransferReport.ChannelUse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class OutputTest {
    private static final String ERASE = "\r\033[K";
    private static final long MIB = 1 << 20;

    private final ByteArrayOutputStream written = new ByteArrayOutputStream();
    private final AtomicLong nanos = new AtomicLong();
    private final ProgressBar bar = new ProgressBar(terminal(Map.of()), nanos::get);

    @Test
    void theBarShowsTheRateAndTheTimeLeft() {
        assertThat(drawn(0, 0, 100 * MIB)).isEmpty();
        assertThat(drawn(100, MIB, 100 * MIB)).isEmpty();
        assertThat(drawn(1000, 25 * MIB, 100 * MIB))
                .isEqualTo(ERASE + "[######------------------] 25% of 100.0 MiB  25.0 MiB/s  3.0 s left");
    }

    @Test
    void aResumedPartDoesNotCountAsSpeed() {
        drawn(0, 90 * MIB, 100 * MIB);

        assertThat(drawn(1000, 91 * MIB, 100 * MIB)).endsWith("1.0 MiB/s  9.0 s left");
    }

    @Test
    void aStreamHasNoTimeLeft() {
        drawn(0, 0, 0);

        assertThat(drawn(2000, 4 * MIB, 0)).isEqualTo(ERASE + "4.0 MiB  2.0 MiB/s");
    }

    @Test
    void aShareIsNeverRoundedToNoneOrAll() {
        assertThat(Units.division(35, 165)).isEqualTo("35 B encrypted (18%), 165 B clear (82%)");
        assertThat(Units.division(1, MIB)).isEqualTo("1 B encrypted (1%), 1.0 MiB clear (99%)");
    }

    @Test
    void theClosingLineKeepsTheBytesOfFailedFilesApart() {
        TransferOutput output = new TransferOutput(terminal(Map.of()), TransferOutput.Style.TEXT, "sent", false, false);
        FileResult failed = new FileResult("big", FileResult.Outcome.UNSTORABLE, 9 * MIB, MIB, 2 * MIB, "no room");
        output.onFile(failed);

        output.finish(new TransferReport(
                Map.of(FileResult.Outcome.STORED, 1L, failed.outcome(), 1L),
                List.of(failed),
                List.of(new ChannelUse(true, MIB + 30), new ChannelUse(false, 2 * MIB + 90)),
                Duration.ZERO,
                Duration.ofMillis(5)));

        assertThat(written.toString(UTF_8))
                .endsWith("sent 1 file, 120 B in 5 ms: 30 B encrypted (25%), 90 B clear (75%); "
                        + "1 failed, after 2.0 MiB had travelled clear\n");
    }

    @Test
    void aNoteOnManyFilesIsFoldedAndFailuresAreNot() {
        assertThat(notesOn25Files(TransferOutput.Style.TEXT))
                .hasLineCount(25 + 10 + 2)
                .contains("f9: no tags", "f24: gone", "odd: a stray tag")
                .endsWith("15 more, which --verbose would name: no tags\n");
        assertThat(notesOn25Files(TransferOutput.Style.VERBOSE)).hasLineCount(25 + 25 + 1);
    }

    @Test
    void noColorIsHonoured() {
        assertThat(terminal(Map.of()).hasColour()).isTrue();
        assertThat(terminal(Map.of("NO_COLOR", "1")).hasColour()).isFalse();
    }

    @Test
    void aJsonLineThatBreaksOffCannotPassForAWholeOne() {
        assertThatThrownBy(() -> JsonLines.write(written, json -> {
                    json.writeArrayFieldStart("secure");
                    throw new IOException("unreadable");
                }))
                .hasMessage("unreadable");

        assertThat(written.toString(UTF_8)).isEqualTo("{\"secure\":[\n");
    }

    private String notesOn25Files(TransferOutput.Style style) {
        written.reset();
        TransferOutput output = new TransferOutput(terminal(Map.of()), style, "sent", false, false);
        for (int i = 0; i < 25; i++) {
            output.onNote("f" + i + ": no tags");
            output.onFile(FileResult.unsent("f" + i, FileResult.Outcome.UNREADABLE, "gone"));
        }
        output.onNote("odd: a stray tag");
        Map<FileResult.Outcome, Long> outcomes = Map.of(FileResult.Outcome.UNREADABLE, 25L);
        output.finish(new TransferReport(outcomes, List.of(), List.of(), Duration.ZERO, Duration.ZERO));
        return written.toString(UTF_8);
    }

    private String drawn(long atMillis, long doneBytes, long knownBytes) {
        written.reset();
        nanos.set(TimeUnit.MILLISECONDS.toNanos(atMillis));
        bar.update(doneBytes, knownBytes);
        return written.toString(UTF_8);
    }

    private Terminal terminal(Map<String, String> environment) {
        return new Terminal(InputStream.nullInputStream(), written, written, environment, true, true);
    }
}
