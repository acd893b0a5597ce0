package dev.sieve.cli.vault;

import dev.sieve.cli.options.Usage;
import dev.sieve.cli.output.Terminal;
import dev.sieve.http.internal.edge.EdgeCatalog;
import dev.sieve.http.internal.edge.EdgeUrl;
import dev.sieve.http.internal.player.Catalog;
import dev.sieve.vault.internal.share.ViewerShare;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "play",
        description = "Serve an edge's files, decrypted and seekable, to a browser or a player on this machine.",
        abbreviateSynopsis = true,
        footer = "  sieve edge play https://edge.example.org:7484 --share alice.share")
final class PlayCommand extends Subcommand {
    @Parameters(paramLabel = "URL", description = "The edge's URL, or that of a folder on it.")
    private String place = "";

    @Mixin
    private ViewerOptions viewer = new ViewerOptions();

    @Mixin
    private Serving serving = new Serving();

    PlayCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        EdgeUrl url = EdgeUrl.parse(place);
        if (!serving.isLoopback()) throw Usage.error("play serves plaintext only on loopback; listen on 127.0.0.1");
        try (ViewerShare share = viewer.share()) {
            Catalog plain = new EdgeCatalog(viewer.client(url, share, terminal.environment()), url.name());
            // A refusal shows here, where someone is looking, and not as a player that stays black.
            if (plain.list("", 1).isEmpty()) {
                if (!url.name().isEmpty()) {
                    throw Usage.error("the edge has no folder " + url.name()
                            + "; give the edge's URL alone, and add a file's name to the URL that this prints");
                }
                terminal.note("the edge has no files yet");
            }
            serving.play(terminal, plain, null);
            return 0;
        }
    }
}
