package dev.sieve.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.FuzzTest;
import dev.sieve.SieveException;
import java.util.List;

/** A trace is refused as wrong usage or has a finite rate, and a log of transfers is refused or has some. */
class TraceFuzzTest extends FuzzTest {
    private static final String SUMMARY = "{\"event\":\"summary\",\"files\":2,\"bytes\":10,\"totalMs\":0.5}\n";

    @Override
    protected List<byte[]> seeds() {
        return latin1(
                "time,bytes\n0,10\n1.5,2e3\n",
                "time;size\n2020-01-02T03:04:05Z;1,5 MB\n2020-01-02 03:04:06+01:00;2 KiB\n",
                "time\n13/01/2020 1:02:03 PM\n14/01/2020 1:02:03 PM\n",
                SUMMARY + SUMMARY.replace("2", "3"));
    }

    @Override
    protected boolean check(byte[] input) {
        InputText text = new InputText("input", input);
        try {
            assertThat(SendLog.read(text, true)).isNotEmpty();
        } catch (SieveException refused) {
            assertThat(refused.kind()).isEqualTo(SieveException.Kind.USAGE);
        }
        try {
            assertThat(new TraceReader(text).read().rate()).isFinite().isPositive();
            return true;
        } catch (SieveException refused) {
            assertThat(refused.kind()).isEqualTo(SieveException.Kind.USAGE);
            return false;
        }
    }
}
