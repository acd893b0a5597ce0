package dev.sieve.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sieve.SieveException;
import dev.sieve.internal.filter.Excludes;
import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Entry;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a server may offer to a client that asked for {@code docs/report} and left out {@code *.sh}. */
class AskedForTest {
    private final AskedFor guard = new AskedFor(Set.of("docs/report"), Excludes.of(List.of("*.sh")));

    @ParameterizedTest
    @CsvSource({"FOLDER,docs", "FILE,docs/report", "FOLDER,docs/report", "LINK,docs/report/deep/link"})
    void whatWasAskedForIsLetThrough(Entry.Kind kind, String name) {
        assertThatCode(() -> guard.check(entry(kind, name))).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @CsvSource({
        "FILE,.profile",
        "FILE,docs/other",
        "FILE,docs/report2",
        "LINK,docs",
        "FOLDER,''",
        "FILE,docs/report/../other",
        "FILE,/docs/report",
        "FILE,docs/report/run.sh",
        "FILE,docs/report/x.sh/inner"
    })
    void anythingElseEndsTheGet(Entry.Kind kind, String name) {
        SieveException refusal = catchThrowableOfType(SieveException.class, () -> guard.check(entry(kind, name)));

        assertThat(refusal.kind()).isEqualTo(SieveException.Kind.REFUSED);
    }

    private static Entry entry(Entry.Kind kind, String name) {
        return new Entry(kind, name, 0, new Attributes(0644, Instant.EPOCH), "");
    }
}
