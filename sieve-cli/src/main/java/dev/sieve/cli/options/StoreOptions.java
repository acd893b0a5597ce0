package dev.sieve.cli.options;

import dev.sieve.OnExists;
import picocli.CommandLine.Option;

/** A receiver's own choices. */
public final class StoreOptions {
    @Option(
            names = "--on-exists",
            paramLabel = "RULE",
            description =
                    "When a name holds another file: replace (the default), keep, or version (old one to NAME.~N~).")
    private OnExists onExists = OnExists.REPLACE;

    @Option(names = "--unsafe-links", description = "Also store links that point out of the folder.")
    private boolean unsafeLinks;

    public OnExists onExists() {
        return onExists;
    }

    public boolean unsafeLinks() {
        return unsafeLinks;
    }
}
