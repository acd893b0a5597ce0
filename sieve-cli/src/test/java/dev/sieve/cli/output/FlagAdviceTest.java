package dev.sieve.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.internal.text.Remedy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FlagAdviceTest {
    @ParameterizedTest
    @EnumSource
    void theLibrariesNameNoFlagAndTheCommandDoes(Remedy remedy) {
        assertThat(remedy.toString()).doesNotContain("--");
        assertThat(FlagAdvice.reword("the server says: no; " + remedy))
                .startsWith("the server says: no; ")
                .contains("--");
    }

    @ParameterizedTest
    @EnumSource
    void noRemedyIsPartOfAnother(Remedy remedy) {
        assertThat(Remedy.values())
                .filteredOn(other -> other.toString().contains(remedy.toString()))
                .containsExactly(remedy);
    }
}
