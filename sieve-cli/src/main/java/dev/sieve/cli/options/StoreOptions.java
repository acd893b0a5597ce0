package dev.sieve.cli.options;

import dev.sieve.OnExists;
import dev.sieve.SieveException;
import dev.sieve.internal.store.DiskBackend;
import picocli.CommandLine.Option;

/** A receiver's own choices. */
public final class StoreOptions {
    @Option(
            names = "--on-exists",
            paramLabel = "RULE",
            description = "What to do with an existing file that differs: replace it (the default), keep it, or"
                    + " version, which renames it to NAME.~N~.")
    private OnExists onExists = OnExists.REPLACE;

    @Option(names = "--unsafe-links", description = "Also store links that point out of the folder.")
    private boolean unsafeLinks;

    /** Refuses {@code serve --allow-owners} where it could not work. */
    public static void checkAllowOwners(boolean onDisk) throws SieveException {
        if (!onDisk) throw Usage.error("--allow-owners works only when the store is a folder; leave it out");
        if (!DiskBackend.runsAsRoot())
            throw Usage.error(
                    "--allow-owners needs a server that runs as root on Linux; leave it out, and owners are recorded");
    }

    public OnExists onExists() {
        return onExists;
    }

    public boolean unsafeLinks() {
        return unsafeLinks;
    }
}
