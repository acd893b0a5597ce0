package dev.sieve.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DurationConverterTest {
    @ParameterizedTest
    @CsvSource({
        "778.25ms,PT0.77825S",
        "2,PT2S",
        ".5s,PT0.5S",
        "1.5m,PT90S",
        "2 H,PT2H",
        "1d,P1D",
        "0,PT0S",
        "1e-12,PT0.000000001S"
    })
    void reads(String text, Duration expected) {
        assertThat(new DurationConverter().convert(text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "-1s,is negative",
        "NaN,is not a duration",
        "5w,is not a duration",
        "1e999,is too long",
        "36501d,is too long"
    })
    void refuses(String text, String problem) {
        assertThatThrownBy(() -> new DurationConverter().convert(text))
                .hasMessageStartingWith("'" + text + "' " + problem);
    }
}
