package dev.sieve.internal.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.SieveException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A step is written as c or s, for the side that speaks, and the type. */
class ConversationTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                                  | cPUT cGET
            cPUT                  | cOFFER cBLOCK cDONE sANSWERS sRESULTS cGAP cCHUNKS sHELD sCHECKED sNOTICES
            cPUT cOFFER sANSWERS  | cOFFER cBLOCK cDONE sANSWERS sRESULTS cGAP cCHUNKS sHELD sCHECKED sNOTICES
            cPUT cDONE            | sRESULTS sDONE sHELD sCHECKED sNOTICES
            cPUT cDONE sDONE      | cPUT cGET
            cGET                  | sOFFER sBLOCK sREPORT sDONE cANSWERS cRESULTS sGAP sCHUNKS cHELD cCHECKED
            cGET sDONE            | cRESULTS cDONE cHELD cCHECKED
            cGET sDONE cDONE cPUT | cOFFER cBLOCK cDONE sANSWERS sRESULTS cGAP cCHUNKS sHELD sCHECKED sNOTICES
            """)
    void allowsJustTheseSteps(String history, String expected) {
        List<String> allowed = new ArrayList<>();
        for (FrameType type : FrameType.values()) {
            for (String step : List.of("c" + type, "s" + type)) {
                if (allows(history == null ? step : history + " " + step)) allowed.add(step);
            }
        }
        assertThat(allowed).containsExactlyInAnyOrder(expected.split(" ", -1));
    }

    private static boolean allows(String steps) {
        Conversation conversation = new Conversation();
        try {
            for (String step : steps.split(" ", -1)) {
                conversation.step(
                        step.startsWith("c") ? Role.CLIENT : Role.SERVER, FrameType.valueOf(step.substring(1)));
            }
            return true;
        } catch (SieveException refused) {
            return false;
        }
    }
}
