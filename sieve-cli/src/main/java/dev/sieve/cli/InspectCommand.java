package dev.sieve.cli;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.cli.options.MarkingOptions;
import dev.sieve.cli.options.Usage;
import dev.sieve.cli.output.Terminal;
import dev.sieve.cli.output.TransferOutput;
import dev.sieve.internal.filter.Excludes;
import dev.sieve.internal.folder.FolderSource;
import dev.sieve.internal.folder.Names;
import dev.sieve.internal.folder.Root;
import dev.sieve.internal.folder.StreamSource;
import dev.sieve.internal.pipeline.Source;
import dev.sieve.internal.wire.Entry;
import dev.sieve.mark.Marking;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "inspect",
        description = "Show what send would keep secret. It needs no server, and runs the code that send runs.",
        customSynopsis = "sieve inspect [OPTIONS] FILE...",
        footerHeading = "%nExamples:%n",
        footer = {"  sieve inspect --marked report.txt", "  sieve inspect --marked --clear report.txt | grep -i salary"
        })
final class InspectCommand extends ConfiguredCommand {
    @Parameters(paramLabel = "FILE", arity = "1..*", description = "Files and folders, or - for standard input.")
    private List<String> files = new ArrayList<>();

    @Mixin
    private MarkingOptions marking = new MarkingOptions();

    @Option(names = "--json", description = "Print a line for each file, with its secret byte ranges.")
    private boolean json;

    @Option(names = "--clear", description = "Print exactly the bytes that would travel clear.")
    private boolean clear;

    private boolean anyFailed;

    InspectCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException {
        if (json && clear) throw Usage.error("--json and --clear exclude each other; give one");
        Marking chosen = marking.marking(false);
        if (chosen == null) terminal.note("without --marked or --public, everything goes over TLS");
        OutputStream out = new BufferedOutputStream(terminal.rawOut());
        Inspection inspection =
                new Inspection((chosen == null ? Marking.secureOnly() : chosen).marker(), terminal, out);
        for (String file : files) {
            try (Source source = sourceOf(file)) {
                String folder = Names.meansContents(file) ? file : file.substring(0, file.lastIndexOf('/') + 1);
                for (Source.Item item = source.next(this::report); item != null; item = source.next(this::report)) {
                    String path = folder
                            + (folder.isEmpty() || folder.endsWith("/") ? "" : "/")
                            + item.entry().name();
                    if (item.entry().kind() == Entry.Kind.LINK)
                        terminal.note(path + ": a link, which is sent as a link");
                    if (item.entry().hasContent()) inspect(inspection, path, item, out);
                }
            }
        }
        return anyFailed ? TransferOutput.EXIT_SOME_FAILED : 0;
    }

    private Source sourceOf(String file) throws SieveException {
        if (file.isEmpty()) throw Usage.error("a name is empty, as an unset variable would be; name a file");
        if (file.equals("-")) return new StreamSource(Channels.newChannel(terminal.in()));
        return new FolderSource(List.of(Root.parse(file)), Excludes.of(List.of()), true);
    }

    private void inspect(Inspection inspection, String path, Source.Item item, OutputStream out) throws IOException {
        try (Source.OpenFile content = item.open()) {
            if (json) inspection.printRanges(path, content);
            else if (clear) inspection.printClear(path, content);
            else inspection.printHighlighted(path, content);
        } catch (IOException e) {
            out.flush(); // If it is our output that failed, this ends the command.
            report(Source.unreadable(path, e));
        }
        out.flush();
    }

    private void report(FileResult result) {
        anyFailed |= result.status() == FileResult.Status.FAILED;
        terminal.note(result.path() + ": " + result.detail());
    }
}
