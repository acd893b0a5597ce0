package dev.sieve.cli.options;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.FuzzTest;
import dev.sieve.SieveException;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.TypeConversionException;

/** A config file, a remote place and a duration are each read, or refused as wrong usage. */
class ConfigFuzzTest extends FuzzTest {
    @Override
    protected List<byte[]> seeds() {
        return latin1(
                "keys: a.p12\nexclude: ['*.tmp', b]\nserve:\n  listen: ':1'\nremotes:\n  a: sieve://h:1/p\n  b: {url: 'h:p'}\n",
                "sieve://[::1]:7483/a",
                "1.5e2 ms");
    }

    @Override
    protected boolean check(byte[] input) throws IOException {
        String text = new String(input, UTF_8);
        try {
            assertThat(new DurationConverter().convert(text).toNanos()).isNotNegative();
        } catch (TypeConversionException refused) {
            assertThat(refused).hasMessageContaining("; give ");
        }
        try {
            assertThat(Remote.parse(text).server().port()).isBetween(HostPort.NO_PORT, 0xffff);
        } catch (SieveException refused) {
            assertThat(refused.kind()).isEqualTo(SieveException.Kind.USAGE);
        }
        try {
            ConfigFile config = ConfigReader.read(saved(input));
            for (String remote : config.remotes().keySet())
                assertThat(config.place(remote + ":x", false).path()).endsWith("x");
            return true;
        } catch (SieveException refused) {
            assertThat(refused.kind()).isEqualTo(SieveException.Kind.USAGE);
            return false;
        }
    }
}
