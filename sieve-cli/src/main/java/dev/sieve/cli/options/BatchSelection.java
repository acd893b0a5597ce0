package dev.sieve.cli.options;

import dev.sieve.SieveException;
import dev.sieve.internal.filter.NameList;
import dev.sieve.internal.meta.Preservation;
import dev.sieve.internal.text.Causes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a one-off batch, for send and get. */
public final class BatchSelection {
    @Option(
            names = "--files-from",
            paramLabel = "FILE",
            description = "Transfer only the paths in this file, one on each line. They are relative to SRC, "
                    + "and keep their parent folders.")
    private @Nullable Path list;

    @Option(names = "--from0", description = "The names in --files-from end with NUL.")
    private boolean nulSeparated;

    @Option(
            names = {"-n", "--dry-run"},
            description = "Say what would be transferred, and change nothing.")
    private boolean dryRun;

    @Option(
            names = {"-r", "--recursive"},
            description = "With --files-from: also transfer everything in a listed folder.")
    private boolean recursive;

    @Mixin
    private MetadataOptions metadata = new MetadataOptions();

    public Preservation preservation() throws SieveException {
        return metadata.preservation();
    }

    public boolean recursive() {
        return recursive;
    }

    public boolean dryRun() {
        return dryRun;
    }

    /** Returns the names from {@code --files-from}, or null without it. */
    public @Nullable List<String> names(InputStream standardInput) throws SieveException {
        if (list == null) return null;
        try (InputStream in = list.toString().equals("-") ? standardInput : Files.newInputStream(list)) {
            return NameList.read(in, nulSeparated);
        } catch (SieveException e) {
            throw Usage.error(list + ": " + e.getMessage());
        } catch (IOException e) {
            throw Usage.error("cannot read the list " + list + ": " + Causes.of(e) + "; check the name");
        }
    }
}
