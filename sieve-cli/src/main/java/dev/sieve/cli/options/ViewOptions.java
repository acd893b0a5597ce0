package dev.sieve.cli.options;

import dev.sieve.SieveException;
import dev.sieve.client.ClientBuilder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a monitor on the path is shown. */
final class ViewOptions {
    @Option(
            names = "--inspectable",
            description = "Let sieve monitor rebuild each file from the plain channels, with [secret] for each secret."
                    + " It never falls back to TLS, and never resumes a file.")
    private boolean inspectable;

    @Option(names = "--clear-names", description = "With --inspectable: show the monitor each file's path too.")
    private boolean clearNames;

    boolean isInspectable() {
        return inspectable;
    }

    void applyTo(ClientBuilder builder, @Nullable Integer plainChannels, boolean delta) throws SieveException {
        if (clearNames && !inspectable) throw Usage.error("--clear-names needs --inspectable; add it, or drop this");
        if (inspectable && plainChannels != null && plainChannels == 0)
            throw Usage.error("--inspectable needs a plain channel; drop --plain-channels 0");
        if (inspectable && delta) {
            throw Usage.error("--delta sends only changes, and only inside TLS, so --inspectable would have no file to"
                    + " show; drop one of them");
        }
        builder.inspectable(inspectable).clearNames(clearNames);
    }
}
