package dev.sieve.cli.vault;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sieve.SieveException;
import dev.sieve.cli.options.Usage;
import dev.sieve.cli.output.Terminal;
import dev.sieve.internal.store.AtomicFile;
import dev.sieve.vault.internal.age.X25519Identity;
import dev.sieve.vault.internal.share.Grant;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "grant",
        description = {
            "Split a key into a share for the edge and a share for one viewer.",
            "The viewer can then read every file that is encrypted for that key. Whoever gets both shares has the key."
        },
        footer = "  sieve edge grant -i vault.key --edge-share shares/alice --viewer-share alice.share")
final class GrantCommand extends Subcommand {
    @Mixin
    private IdentityOptions identities = new IdentityOptions();

    @Option(
            names = "--edge-share",
            paramLabel = "FILE",
            required = true,
            description = "Write the edge's share to this new file.")
    private Path edgeShare = Path.of("");

    @Option(
            names = "--viewer-share",
            paramLabel = "FILE",
            required = true,
            description = "Write the viewer's share to this new file.")
    private Path viewerShare = Path.of("");

    GrantCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException {
        if (edgeShare
                .toAbsolutePath()
                .normalize()
                .equals(viewerShare.toAbsolutePath().normalize())) {
            throw Usage.error("the two shares must be kept apart; name two files");
        }
        List<X25519Identity> keys = identities.read();
        try {
            if (keys.size() > 1) {
                throw Usage.error("a grant splits one key, and -i gave " + keys.size()
                        + "; give only the key that the files are encrypted for");
            }
            try (Grant grant = Grant.of(keys.get(0))) {
                save(grant);
            }
            terminal.note("granted all files of " + keys.get(0).recipient() + "; " + edgeShare
                    + " goes only to the edge, and " + viewerShare + " only to the viewer");
            return 0;
        } finally {
            keys.forEach(X25519Identity::close);
        }
    }

    /** The edge's comes last, since it may take effect at once. */
    private void save(Grant grant) throws IOException {
        create(viewerShare, grant.viewer().exposeText());
        try {
            create(edgeShare, grant.edge().exposeText());
        } catch (SieveException e) {
            Files.delete(viewerShare);
            throw e;
        }
    }

    private static void create(Path file, String text) throws SieveException {
        if (file.toString().isEmpty() || file.toString().equals("-")) {
            throw Usage.error("a share is written only to a file; name one");
        }
        try {
            AtomicFile.createSecret(file, text.getBytes(US_ASCII));
        } catch (FileAlreadyExistsException e) {
            throw Usage.error(file + " exists, and may be somebody's share; choose another name, or delete it");
        } catch (IOException e) {
            throw Output.cannotWrite(file.toString(), e);
        }
    }
}
