package dev.sieve.cli.vault;

import dev.sieve.SieveException;
import dev.sieve.cli.options.Usage;
import dev.sieve.cli.output.Terminal;
import dev.sieve.cli.process.Interruption;
import dev.sieve.cli.process.StandardInput;
import dev.sieve.internal.text.Causes;
import dev.sieve.vault.internal.file.Parallelism;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What encrypting and decrypting share: one input, one output, and failures that name the input. */
@Command(abbreviateSynopsis = true, footerHeading = "%nExamples:%n")
abstract class FilterCommand extends Subcommand {
    @Parameters(
            paramLabel = "FILE",
            arity = "0..1",
            description = "The input, a file or a folder (default: -, standard input).")
    private String file = "-";

    @Option(
            names = {"-o", "--output"},
            paramLabel = "OUT",
            description = "The output file, or a folder if the input is one. A file appears whole or not at all"
                    + " (default: -, standard output).")
    private @Nullable String output;

    @Option(
            names = "--threads",
            paramLabel = "N",
            description = "The number of threads, from 1 to 256 (default: one for each core).")
    private @Nullable Integer threads;

    @Mixin
    PassphraseOptions passphrase = new PassphraseOptions();

    FilterCommand(Terminal terminal) {
        super(terminal);
    }

    /** The input is a {@link FileChannel} only if it is a regular file. */
    abstract void run(ReadableByteChannel in, Parallelism parallelism) throws IOException;

    /** Returns the exit code. */
    abstract int run(FolderFilter folder) throws IOException;

    @Override
    public final Integer call() throws SieveException {
        Parallelism parallelism = threads == null ? Parallelism.allCores() : Parallelism.of(threads);
        String name = file.equals("-") ? "standard input" : file;
        try {
            if (!file.isEmpty() && !file.equals("-") && Files.isDirectory(Path.of(file)))
                return run(FolderFilter.of(terminal, file, output, parallelism));
            try (ReadableByteChannel in = openInput();
                    Interruption onSignal =
                            new Interruption(in instanceof StandardInput pipe ? pipe::close : () -> {})) {
                run(in, parallelism);
                return 0;
            }
        } catch (SieveException e) {
            boolean aboutInput = e.kind() == SieveException.Kind.INTEGRITY || e.kind() == SieveException.Kind.REFUSED;
            throw aboutInput ? new SieveException(e.kind(), name + ": " + e.getMessage(), e) : e;
        } catch (IOException e) {
            throw new SieveException(
                    SieveException.Kind.OTHER, "cannot read " + name + ": " + Causes.of(e) + "; check the input", e);
        }
    }

    private ReadableByteChannel openInput() throws IOException {
        if (file.equals("-")) return new StandardInput(terminal.in());
        Path path = Path.of(file);
        if (file.isEmpty())
            throw Usage.error("the file's name is empty, perhaps because a variable is not set; give one");
        return Files.isRegularFile(path) ? FileChannel.open(path) : new StandardInput(Files.newInputStream(path));
    }

    final Output openOutput(boolean plaintext, List<Path> keyFiles) throws SieveException {
        List<Path> needed = new ArrayList<>(keyFiles);
        needed.addAll(passphrase.files());
        needed.add(Path.of(file.equals("-") ? "/dev/stdin" : file));
        return Output.open(terminal, output, plaintext, needed);
    }
}
