package dev.sieve.cli;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.cli.options.MarkingOptions;
import dev.sieve.cli.options.Usage;
import dev.sieve.cli.output.HtmlPreview;
import dev.sieve.cli.output.Terminal;
import dev.sieve.cli.output.TransferOutput;
import dev.sieve.cli.process.StandardInput;
import dev.sieve.internal.filter.Excludes;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.transfer.FileDocument;
import dev.sieve.internal.transfer.Root;
import dev.sieve.internal.transfer.Source;
import dev.sieve.internal.transfer.SourceItem;
import dev.sieve.mark.Marking;
import dev.sieve.policy.internal.file.Suggestion;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "inspect",
        description = "Show which parts of a file send would keep secret. Nothing is sent.",
        customSynopsis = "sieve inspect [OPTIONS] FILE...",
        footerHeading = "%nExamples:%n",
        footer = {
            "  sieve inspect --marked report.txt",
            "  sieve inspect --policy builtin:pii --clear access.log | grep -i salary",
            "  sieve inspect --policy policy.yaml --inspectable --clear orders.csv",
            "  sieve inspect --suggest orders.csv > policy.yaml",
            "  sieve inspect --policy policy.yaml --html orders.csv > preview.html"
        })
final class InspectCommand extends ConfiguredCommand {
    @Parameters(paramLabel = "FILE", arity = "1..*", description = "Files and folders, or - for standard input.")
    private List<String> files = new ArrayList<>();

    @Mixin
    private MarkingOptions marking = new MarkingOptions();

    @Option(names = "--json", description = "Print a line for each file, with its secret byte ranges.")
    private boolean json;

    @Option(names = "--clear", description = "Print exactly the bytes that would travel in the clear.")
    private boolean clear;

    @Option(names = "--inspectable", description = "With --clear: print the view that a monitor would get.")
    private boolean inspectable;

    @Option(names = "--html", description = "Print a web page that highlights the secrets.")
    private boolean html;

    @Option(names = "--suggest", description = "Print a draft of a policy for one table.")
    private boolean suggest;

    private @Nullable HtmlPreview page;
    private boolean anyFailed;

    InspectCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException {
        List<String> forms = new ArrayList<>();
        if (json) forms.add("--json");
        if (clear) forms.add("--clear");
        if (html) forms.add("--html");
        if (suggest) forms.add("--suggest");
        if (forms.size() > 1) throw Usage.error(String.join(" and ", forms) + " exclude each other; give one");
        if (suggest) return suggest();
        Marking chosen = marking.marking(false);
        if (chosen == null) terminal.note("without --marked, --policy or --public, everything goes over TLS");
        OutputStream out = new BufferedOutputStream(terminal.rawOut());
        MarkPrinter inspection =
                new MarkPrinter((chosen == null ? Marking.secureOnly() : chosen).marker(), inspectable, terminal, out);
        if (html) page = new HtmlPreview(out);
        for (String file : files) {
            try (Source source = sourceOf(file)) {
                String folder = Names.meansContents(file) ? file : file.substring(0, file.lastIndexOf('/') + 1);
                for (SourceItem item = source.next(this::report); item != null; item = source.next(this::report)) {
                    String path = folder
                            + (folder.isEmpty() || folder.endsWith("/") ? "" : "/")
                            + item.entry().name();
                    if (item.entry().kind() == Entry.Kind.LINK)
                        terminal.note(path + ": a link, which is sent as a link");
                    if (item.entry().hasContent()) inspect(inspection, path, item, out);
                }
            }
        }
        if (page != null) page.finish();
        return anyFailed ? TransferOutput.EXIT_SOME_FAILED : 0;
    }

    private int suggest() throws IOException {
        try (Source source = sourceOf(files.get(0))) {
            SourceItem item = source.next(this::report);
            if (anyFailed) return TransferOutput.EXIT_SOME_FAILED;
            if (files.size() > 1 || item == null || !item.entry().hasContent()) {
                throw Usage.error("--suggest drafts from one table; name one file");
            }
            try (FileDocument table = item.open(Cancellation.NEVER, false)) {
                terminal.result(Suggestion.draft(table, files.get(0)).stripTrailing());
            }
        }
        return 0;
    }

    private Source sourceOf(String file) throws SieveException {
        if (file.isEmpty()) throw Usage.error("a name is empty, perhaps because a variable is not set; name a file");
        if (file.equals("-")) return Source.ofStream(new StandardInput(terminal.in()), Cancellation.NEVER);
        return Source.onDisk(List.of(Root.parse(file)), Excludes.of(List.of()), true, false);
    }

    private void inspect(MarkPrinter inspection, String path, SourceItem item, OutputStream out) throws IOException {
        try (FileDocument content =
                item.open(Cancellation.NEVER, inspection.marker().clearsByContent())) {
            if (json) inspection.printRanges(path, content);
            else if (clear) inspection.printClear(path, content);
            else if (page != null) inspection.printPreview(path, content, page);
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
