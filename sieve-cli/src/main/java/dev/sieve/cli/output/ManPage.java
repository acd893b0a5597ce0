package dev.sieve.cli.output;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** A command's help as a page for man(1). */
public final class ManPage {
    private static final List<String> EXIT_STATUS = List.of(
            "All is done.",
            "Any other failure.",
            "Bad options, policy or configuration.",
            "The peer is unreachable, or the connection was lost.",
            "A certificate, a key or a request was refused.",
            "Data failed authentication.",
            "Some files failed; the rest arrived.",
            "The destination could not store it.");

    private final StringBuilder page = new StringBuilder();

    private ManPage() {}

    public static String nameOf(CommandLine command) {
        return command.getCommandSpec().qualifiedName("-");
    }

    public static String of(CommandLine command, String version) {
        ManPage man = new ManPage();
        man.request("TH " + nameOf(command).toUpperCase(Locale.ROOT) + " 1 \"\" \"Sieve " + version + "\" Sieve");
        man.request("nh");
        man.request("ad l");
        man.describe(command);
        man.list(command);
        man.refer(command);
        return man.page.toString();
    }

    private void describe(CommandLine command) {
        String description =
                String.join(" ", command.getCommandSpec().usageMessage().description());
        request("SH NAME");
        text(nameOf(command) + " - " + description.replaceFirst("\\.( .*)?$", ""));
        request("SH SYNOPSIS");
        text(new CommandLine.Help(
                        command.getCommandSpec(), CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF))
                .synopsis(0)
                .strip()
                .replaceAll("\\s+", " "));
        request("SH DESCRIPTION");
        text(description);
    }

    private void list(CommandLine command) {
        CommandSpec spec = command.getCommandSpec();
        if (!command.getSubcommands().isEmpty()) request("SH COMMANDS");
        for (CommandLine each : command.getSubcommands().values()) {
            item(nameOf(each) + "(1)", each.getCommandSpec().usageMessage().description());
        }
        request("SH OPTIONS");
        for (ArgSpec argument : spec.positionalParameters()) item(argument.paramLabel(), argument.description());
        List<OptionSpec> options = new ArrayList<>(spec.options());
        options.sort(Comparator.comparingInt(OptionSpec::order));
        for (OptionSpec option : options) {
            String value = option.arity().max() > 0 ? " " + option.paramLabel() : "";
            if (!option.hidden()) item(String.join(", ", option.names()) + value, option.description());
        }
        request("SH EXAMPLES");
        request("nf");
        for (String line : spec.usageMessage().footer()) text(line.formatted().stripIndent());
        request("fi");
    }

    private void refer(CommandLine command) {
        if (command.getParent() != null) {
            request("SH SEE ALSO");
            text("sieve(1), for the exit status; and the manual in the docs folder of the release.");
            return;
        }
        request("SH EXIT STATUS");
        for (int code = 0; code < EXIT_STATUS.size(); code++) item(Integer.toString(code), EXIT_STATUS.get(code));
    }

    private void item(String term, String... description) {
        request("TP");
        request("B");
        text(term);
        text(String.join(" ", description).formatted());
    }

    private void request(String line) {
        page.append('.').append(line).append('\n');
    }

    /** Roff would take a leading dot for a request, and would print dashes and quotes that no shell accepts. */
    private void text(String text) {
        for (String line : text.lines().toList()) {
            String escaped = line.replace("\\", "\\e")
                    .replace("-", "\\-")
                    .replace("'", "\\(aq")
                    .replace("~", "\\(ti");
            page.append(line.startsWith(".") ? "\\&" : "").append(escaped).append('\n');
        }
    }
}
