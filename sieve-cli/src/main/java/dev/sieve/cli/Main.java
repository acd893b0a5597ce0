package dev.sieve.cli;

import dev.sieve.SieveException;
import dev.sieve.cli.options.Defaults;
import dev.sieve.cli.options.Usage;
import dev.sieve.cli.output.Terminal;
import dev.sieve.client.SshLogin;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.transport.Transport;
import dev.sieve.vault.internal.file.Suite;
import io.netty.util.internal.logging.InternalLoggerFactory;
import io.netty.util.internal.logging.JdkLoggerFactory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.ExecutionException;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Runs a command line, and turns whatever goes wrong into one line and an exit code. */
public final class Main {
    private final Terminal terminal;
    private final Commands commands;
    private List<Defaults.Argument> defaults = List.of();
    private String running = "sieve";

    Main(Terminal terminal) {
        this.terminal = terminal;
        commands = new Commands(terminal);
    }

    public static void main(String[] args) {
        // Otherwise Netty would start SLF4J, which only the S3 client needs.
        InternalLoggerFactory.setDefaultFactory(JdkLoggerFactory.INSTANCE);
        Preload.startFor(args);
        if (args.length > 1 && args[0].equals("vault") && args[1].endsWith("crypt")) Preload.ciphers();
        System.exit(new Main(Terminal.ofProcess()).run(args));
    }

    int run(String... args) {
        try {
            String first = args.length == 0 ? "" : args[0];
            int exitCode = switch (first) {
                case "" -> {
                    commands.all().usage(terminal.errWriter(), Ansi.OFF);
                    yield SieveException.Kind.USAGE.exitCode();
                }
                case "-h", "--help", "help" -> help(args.length > 1 ? topic(args) : commands.all());
                case "-V", "--version", "version" -> version();
                case "--prepare" -> 0; // Where there is anything to prepare, the launcher does it.
                case SshLogin.FAR_COMMAND -> SshSession.runUnconfined(terminal);
                default -> execute(first, Arrays.copyOfRange(args, 1, args.length));
            };
            return terminal.reportLostOutput() && exitCode == 0 ? SieveException.Kind.OTHER.exitCode() : exitCode;
        } catch (IOException | InterruptedException | RuntimeException | OutOfMemoryError e) {
            Throwable cause = e instanceof ExecutionException && e.getCause() != null ? e.getCause() : e;
            if (cause instanceof IOException && !(cause instanceof SieveException) && terminal.reportLostOutput()) {
                return SieveException.Kind.OTHER.exitCode();
            }
            SieveException failure = explain(cause);
            terminal.note(String.valueOf(failure.getMessage()));
            if (terminal.environment().containsKey("SIEVE_DEBUG")) failure.printStackTrace(terminal.errWriter());
            return failure.kind().exitCode();
        }
    }

    private int execute(String name, String[] args) throws SieveException {
        CommandLine line = commands.build(name);
        running = line.getCommandSpec().qualifiedName();
        if (RsyncHabits.asksForHelp(args)) return help(line);
        ParseResult parsed = line.parseArgs(args);
        for (CommandLine each : parsed.asCommandLineList()) {
            if (each.isUsageHelpRequested()) return help(each);
        }
        RsyncHabits.refuseDigits(parsed);
        if (line.getCommand() instanceof ConfiguredCommand command) {
            Defaults found =
                    new Defaults(parsed, terminal.environment(), command.remoteArgument(), commands::isClientFlag);
            defaults = found.arguments();
            if (!defaults.isEmpty()) {
                List<String> all = new ArrayList<>();
                for (Defaults.Argument argument : defaults) all.add(argument.text());
                Collections.addAll(all, args);
                line = commands.build(name);
                parsed = line.parseArgs(all.toArray(new String[0]));
            }
            line.<ConfiguredCommand>getCommand().configure(found);
        }
        try {
            return new CommandLine.RunLast().execute(parsed);
        } finally {
            line.getOut().flush();
        }
    }

    private CommandLine topic(String[] args) {
        CommandLine line = commands.build(args[1]);
        return args.length > 2 ? line.getSubcommands().getOrDefault(args[2], line) : line;
    }

    private int help(CommandLine line) {
        line.usage(terminal.outWriter(), terminal.hasColour() ? Ansi.ON : Ansi.OFF);
        return 0;
    }

    private int version() {
        String version = Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "unpackaged");
        terminal.result("sieve " + version + " (protocol " + Protocol.VERSION + ", Java " + Runtime.version() + ")");
        Transport.best().describe().forEach(terminal::result);
        List<String> ciphers = new ArrayList<>();
        for (Suite suite : Suite.values()) {
            ciphers.add(suite.cipherName() + (suite.algorithm().isNative() ? " native" : " in Java"));
        }
        terminal.result("vault: " + String.join(", ", ciphers));
        return 0;
    }

    private SieveException explain(Throwable failure) {

        if (failure instanceof IllegalArgumentException refusal && refusal.getMessage() != null) {
            return new SieveException(SieveException.Kind.USAGE, withNextStep(refusal.getMessage(), running), refusal);
        }
        if (!(failure instanceof ParameterException wrong)) return Faults.of(failure);
        String message = Causes.of(wrong).replaceAll(" \\(case-insensitive\\)", "");
        if (wrong instanceof CommandLine.UnmatchedArgumentException unknown && unknown.isUnknownOption()) {
            String refusal = RsyncHabits.refusal(
                    wrong.getCommandLine(), unknown.getUnmatched().get(0));
            if (refusal != null) return Usage.error(refusal);
        }
        for (Defaults.Argument argument : defaults) {
            if (message.contains("'" + argument.option() + "'")) return Usage.error(argument.origin() + ": " + message);
        }
        return Usage.error(
                withNextStep(message, wrong.getCommandLine().getCommandSpec().qualifiedName()));
    }

    private static String withNextStep(String message, String command) {
        return message.contains("; ") ? message : message + "; see " + command + " --help";
    }
}
