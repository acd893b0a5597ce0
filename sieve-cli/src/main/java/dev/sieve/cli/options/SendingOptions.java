package dev.sieve.cli.options;

import dev.sieve.SieveException;
import dev.sieve.cli.output.Terminal;
import dev.sieve.client.ClientBuilder;
import dev.sieve.mark.Marking;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What the commands that send have in common: the marking, and what becomes of the tags and of the source. */
public final class SendingOptions {
    @Mixin
    private MarkingOptions marking = new MarkingOptions();

    @Option(names = "--strip-tags", description = "With --marked: deliver the text without its tags.")
    private boolean stripTags;

    @Option(
            names = "--remove-source-files",
            description = "Delete each file once the receiver has it safely stored, unless it has changed.")
    private boolean removeSourceFiles;

    /** Returns a client with these choices, and notes any flag that the marking leaves without effect. */
    public ClientBuilder client(
            Remote remote, ConnectionOptions connection, TransferOptions transfer, Terminal terminal, boolean encrypted)
            throws SieveException {
        Marking chosen = marking.marking(stripTags);
        ClientBuilder builder = transfer.applyTo(connection.builder(remote, terminal.environment()))
                .removeSourceFiles(removeSourceFiles);
        // Without a marking, the client hints at tags, which ciphertext may hold by chance.
        if (chosen == null && encrypted) chosen = Marking.secureOnly();
        if (chosen != null) builder.marking(chosen);
        boolean clear = chosen != null && chosen.allowsClear();
        String idle = clear ? transfer.noteWithClear() : transfer.idleWithoutClear("--marked, --policy or --public");
        if (idle != null) terminal.note(idle);
        String misplaced = connection.portInPath(remote);
        if (misplaced != null) terminal.note(misplaced);
        return builder;
    }
}
