package dev.sieve.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.cli.output.Terminal;
import dev.sieve.manual.Page;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** Parses every command that the manual or a help text shows, including those that no test can run. */
class ManualSyntaxTest {
    /** Matches from the subcommand to a comment or one of the shell's operators. */
    private static final Pattern COMMAND = Pattern.compile(
            "(?:^|\\| |\\./|sudo |do |=\\S+ )sieve ([a-z]+(?: +(?:'[^']*'|\"[^\"]*\"|[^\\s'\"|<>;&#])+)*)");

    private static final Pattern WORD = Pattern.compile("(?:'[^']*'|\"[^\"]*\"|\\S)+");

    private final Commands commands = new Commands(Terminal.ofProcess());

    @Test
    void everyCommandInTheManualParses() throws IOException {
        List<String> lines = new ArrayList<>();
        for (Page page : Page.all()) lines.addAll(page.commands());
        assertThat(commandsIn(lines)).hasSizeGreaterThan(50).allSatisfy(this::parse);
    }

    @Test
    void everyExampleInAHelpTextParses() {
        assertThat(commandsIn(examplesOf(commands.all())))
                .hasSizeGreaterThan(30)
                .allSatisfy(this::parse);
    }

    private static List<String> examplesOf(CommandLine command) {
        List<String> lines =
                new ArrayList<>(List.of(command.getCommandSpec().usageMessage().footer()));
        for (CommandLine each : command.getSubcommands().values()) lines.addAll(examplesOf(each));
        return lines;
    }

    private static List<String> commandsIn(List<String> lines) {
        return lines.stream()
                .flatMap(line -> COMMAND.matcher(line.strip()).results())
                .map(command -> command.group(1))
                .toList();
    }

    private void parse(String command) {
        List<String> words = WORD.matcher(command)
                .results()
                .map(word -> word.group().replaceAll("['\"]", ""))
                .toList();
        commands.build(words.get(0)).parseArgs(words.stream().skip(1).toArray(String[]::new));
    }
}
