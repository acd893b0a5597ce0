package dev.sieve.cli.vault;

import dev.sieve.SieveException;
import dev.sieve.cli.options.Usage;
import dev.sieve.cli.output.Terminal;
import dev.sieve.cli.output.TransferOutput;
import dev.sieve.cli.output.Units;
import dev.sieve.cli.process.Interruption;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.DiskBackend;
import dev.sieve.internal.store.RawPaths;
import dev.sieve.vault.internal.backend.FolderCipher;
import dev.sieve.vault.internal.file.Parallelism;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Encrypts or decrypts what is in one folder into another. */
record FolderFilter(Terminal terminal, Path input, Path output, Parallelism parallelism) {
    static FolderFilter of(Terminal terminal, String input, @Nullable String output, Parallelism parallelism)
            throws IOException {
        if (output == null || output.isEmpty() || output.equals("-"))
            throw Usage.error(input + " is a folder; name another with -o, or pipe tar into this");
        Path from = Path.of(input).toRealPath();
        Path to = real(Path.of(output).toAbsolutePath());
        if (Files.exists(to) && !Files.isDirectory(to)) throw Usage.error("-o " + output + " is a file; name a folder");
        if (to.startsWith(from) || from.startsWith(to))
            throw Usage.error("-o " + output + " overlaps " + input + "; name a folder beside it");
        return new FolderFilter(terminal, from, to, parallelism);
    }

    private static Path real(Path path) throws IOException {
        Path parent = path.getParent();
        if (parent == null || Files.exists(path)) return path.toRealPath();
        return real(parent).resolve(path.getFileName()).normalize();
    }

    /**
     * Returns the exit code.
     *
     * @param extension is null for decrypting
     * @param keyFiles must not be replaced
     */
    int run(@Nullable String extension, List<Path> keyFiles, FolderCipher.Filter filter) throws SieveException {
        Path parent = output.getParent() == null ? output : output.getParent();
        try (Backend from = DiskBackend.at(input).within("", Cancellation.NEVER);
                Backend to = DiskBackend.at(Files.createDirectories(parent)).within("", Cancellation.NEVER)) {
            for (Path key : keyFiles) {
                if (Files.exists(key) && key.toRealPath().startsWith(output))
                    throw Usage.error("the output could replace " + key + "; keep it outside " + output);
            }
            FolderCipher cipher = new FolderCipher(from, to, extension, filter, parallelism, terminal::note);
            long failures;
            try (Interruption onSignal = new Interruption(cipher::stop)) {
                failures = cipher.run(RawPaths.text(parent.relativize(output)));
            }
            if (failures == 0) return 0;
            terminal.note(Units.count(failures, "name") + " failed, and the rest is in " + output);
            return TransferOutput.EXIT_SOME_FAILED;
        } catch (IOException e) {
            throw Output.cannotWrite(output.toString(), e);
        }
    }
}
