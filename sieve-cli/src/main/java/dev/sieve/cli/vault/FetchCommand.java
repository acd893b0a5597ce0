package dev.sieve.cli.vault;

import dev.sieve.cli.options.Usage;
import dev.sieve.cli.output.Terminal;
import dev.sieve.http.internal.edge.EdgeUrl;
import dev.sieve.vault.internal.share.ViewerShare;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "fetch",
        description = "Download a file from an edge, and decrypt it.",
        abbreviateSynopsis = true,
        footer = "  sieve edge fetch https://edge.example.org:7484/talk.mp4 --share alice.share -o talk.mp4")
final class FetchCommand extends Subcommand {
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
        super(terminal);
    }

    @Override
    public Integer call() throws IOException {
        EdgeUrl url = EdgeUrl.parse(place);
        if (url.name().isEmpty()) throw Usage.error("the URL names no file; write URL/NAME");
        try (ViewerShare share = viewer.share();
                Output out = Output.open(terminal, output, true, viewer.files())) {
            viewer.client(url, share, terminal.environment()).fetch(url.name(), out);
            out.commit();
            return 0;
        }
    }
}
