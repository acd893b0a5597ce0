package dev.sieve.cli.edge;

import dev.sieve.SieveException;
import dev.sieve.cli.options.Usage;
import dev.sieve.cli.output.Terminal;
import dev.sieve.cli.vault.Output;
import dev.sieve.vault.internal.edge.EdgeClient;
import dev.sieve.vault.internal.edge.EdgeUrl;
import dev.sieve.vault.internal.edge.RemoteFile;
import dev.sieve.vault.internal.edge.ViewerShare;
import dev.sieve.vault.internal.file.Opener;
import dev.sieve.vault.internal.file.Parallelism;
import java.io.IOException;
import java.nio.channels.ReadableByteChannel;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "fetch",
        description = "Download a file from an edge, and decrypt it.",
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 100,
        footerHeading = "%nExample:%n",
        footer = "  sieve edge fetch https://edge.example.org:7484/talk.mp4 --share alice.share -o talk.mp4")
final class FetchCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "URL/NAME", description = "The edge's URL, then the file's name.")
    private String place = "";

    @Option(
            names = {"-o", "--output"},
            paramLabel = "OUT",
            description = "The output, which appears whole or not at all (default: -, standard output).")
    private @Nullable String output;

    @Mixin
    private ViewerOptions viewer = new ViewerOptions();

    FetchCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        EdgeUrl url = EdgeUrl.parse(place);
        if (url.name().isEmpty()) throw Usage.error("the URL names no file; write URL/NAME");
        try (ViewerShare share = viewer.share();
                Output out = Output.open(terminal, output, true, viewer.files())) {
            fetch(viewer.client(url, share, terminal.environment()), url.name(), out);
            out.commit();
            return 0;
        }
    }

    private static void fetch(EdgeClient edge, String name, Output out) throws IOException {
        try (RemoteFile file = edge.open(name)) {
            if (file == null) {
                throw new SieveException(
                        SieveException.Kind.OTHER, "the edge has no such file; sieve edge play lists what it has");
            }
            try (ReadableByteChannel sealed = file.read(0, file.size())) {
                new Opener(sealed).open(List.of(file.identity()), out, Parallelism.allCores());
            }
        } catch (SieveException e) {
            throw new SieveException(e.kind(), name + ": " + e.getMessage(), e);
        }
    }
}
