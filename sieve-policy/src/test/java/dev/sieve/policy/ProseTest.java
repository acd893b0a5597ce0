package dev.sieve.policy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProseTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "⟦MARLA QUINTERO⟧", "We met ⟦marla quintero⟧ there.", "It was signed by ⟦Dr. J. van Dijk⟧, who left.",
                "She said that ⟦Mark⟧ would come.", "⟦Mark⟧ would come.",
                        "They waited for ⟦fourteen years⟧ and didn't ask.",
                "He is a ⟦nurse⟧ with ⟦diabetes⟧.", "It went to the ⟦Bank of the West⟧ as ⟦X-42/b⟧.",
                        "Please ask ⟦山田⟧ about it."
            })
    void leavesOnlyOrdinaryLanguageClear(String shown) {
        Marks.expect("builtin:prose", "a.txt", shown);
    }

    @Test
    void anAdverbMadeOfAKnownAdjectiveIsOrdinary() {
        Marks.expect("builtin:prose", "a.txt", "It was uncharacteristically done.");
    }
}
