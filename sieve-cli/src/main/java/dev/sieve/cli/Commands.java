package dev.sieve.cli;

import dev.sieve.cli.demo.DemoCommand;
import dev.sieve.cli.options.DurationConverter;
import dev.sieve.cli.options.HostPort;
import dev.sieve.cli.output.Terminal;
import dev.sieve.cli.sim.SimCommand;
import dev.sieve.cli.vault.EdgeCommand;
import dev.sieve.cli.vault.VaultCommand;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The table of commands. Only the one that runs is built, since building one takes reflection and so time. */
final class Commands {
    static final List<String> NAMES = List.of(
            "demo", "keys", "serve", "send", "get", "ls", "rm", "verify", "watch", "inspect", "monitor", "vault",
            "edge", "sim");

    private static final List<String> CLIENTS = List.of("send", "get", "ls", "rm", "verify", "watch", "inspect");

    /** The place of --help in a help text. Picocli compares places by subtracting, so the largest int would overflow. */
    static final int LAST_OPTION = 1000;

    private final Terminal terminal;

    Commands(Terminal terminal) {
        this.terminal = terminal;
    }

    CommandLine build(String name) {
        Object command = switch (name) {
            case "demo" -> new DemoCommand(terminal);
            case "keys" -> new KeysCommand(terminal);
            case "serve" -> new ServeCommand(terminal);
            case "send" -> new SendCommand(terminal);
            case "get" -> new GetCommand(terminal);
            case "ls" -> new ListCommand(terminal);
            case "rm" -> new RemoveCommand(terminal);
            case "verify" -> new VerifyCommand(terminal);
            case "watch" -> new WatchCommand(terminal);
            case "inspect" -> new InspectCommand(terminal);
            case "monitor" -> new MonitorCommand(terminal);
            case "vault" -> VaultCommand.build(terminal);
            case "edge" -> EdgeCommand.build(terminal);
            case "sim" -> new SimCommand();
            default -> throw new IllegalArgumentException("there is no command " + name + "; see sieve --help");
        };
        CommandLine line = command instanceof CommandLine group ? group : new CommandLine(command);
        addHelp(line);
        root().addSubcommand(name, line);
        return line.setExpandAtFiles(false) // A file may well be called @name.
                .registerConverter(Duration.class, new DurationConverter())
                .registerConverter(HostPort.class, new HostPort.Converter())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOverwrittenOptionsAllowed(true)
                .setOut(terminal.outWriter())
                .setErr(terminal.errWriter());
    }

    /** Returns {@code sieve} itself with every command, for its help. */
    CommandLine all() {
        CommandSpec root = root().mixinStandardHelpOptions(true);
        root.usageMessage()
                .width(100)
                .description("File transfer that encrypts what is secret and authenticates everything.")
                .footerHeading("%nStart with:%n")
                .footer("  sieve demo", "  sieve COMMAND --help");
        for (String name : NAMES) root.addSubcommand(name, build(name));
        return new CommandLine(root);
    }

    boolean isClientFlag(String name) {
        return CLIENTS.stream()
                .anyMatch(client -> build(client).getCommandSpec().optionsMap().containsKey("--" + name));
    }

    private static CommandSpec root() {
        return CommandSpec.create().name("sieve");
    }

    private static void addHelp(CommandLine line) {
        CommandSpec spec = line.getCommandSpec();
        if (!spec.optionsMap().containsKey("--help")) {
            String[] names =
                    spec.optionsMap().containsKey("-h") ? new String[] {"--help"} : new String[] {"-h", "--help"};
            spec.addOption(OptionSpec.builder(names)
                    .usageHelp(true)
                    .order(LAST_OPTION)
                    .description("Show this help.")
                    .build());
        }
        for (CommandLine sub : line.getSubcommands().values()) addHelp(sub);
    }
}
