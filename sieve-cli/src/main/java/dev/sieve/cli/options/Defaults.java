package dev.sieve.cli.options;

import dev.sieve.SieveException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** Fills in the options that the command line left out: from the environment first, then from the config file. */
public final class Defaults {
    /** The flags of a group mean something only together, so the first place that names any of them decides all. */
    private static final List<Set<String>> GROUPS = List.of(
            Set.of("secure-only", "marked", "policy", "public"),
            Set.of("keys", "cert", "key", "ca"),
            Set.of("json", "quiet", "verbose"));

    /** They modify a way of marking, and would contradict a stronger place that chose another. */
    private static final Set<String> WITH_TAGS = Set.of("tags", "single-pass", "strip-tags");

    private static final Set<String> NEVER = Set.of("help", "config");
    private static final Set<String> YES = Set.of("true", "yes", "on", "1");
    private static final Set<String> NO = Set.of("false", "no", "off", "0");

    /** One more argument, and where it came from. */
    public record Argument(String option, String text, String origin) {}

    private final CommandSpec command;
    private final Map<String, String> environment;
    private final Set<String> decided = new HashSet<>(NEVER);
    private final List<Argument> arguments = new ArrayList<>();
    private final ConfigFile config;
    private final boolean portGiven;

    /** What was said of this very place, on the command line or in its named remote. Wider settings may be for servers. */
    private final Set<String> saidOfPlace = new HashSet<>();

    /**
     * Works out the defaults of a parsed command.
     *
     * @param place the remote place that the command names, or empty
     * @param isClientFlag says whether some command that dials has a flag
     */
    public Defaults(ParseResult parsed, Map<String, String> environment, String place, Predicate<String> isClientFlag)
            throws SieveException {
        this.command = parsed.commandSpec();
        this.environment = environment;
        // A forced command must mean what it says, whatever a client has put into the environment or the home folder.
        boolean forced = parsed.hasMatchedOption("--stdio");
        Path named = parsed.matchedOptionValue("--config", null);
        config = forced && named == null ? ConfigFile.NONE : ConfigFile.load(named, environment);
        Set<String> given = new HashSet<>();
        for (OptionSpec option : parsed.matchedOptions())
            given.add(option.longestName().substring(2));
        saidOfPlace.addAll(given);
        decide(given, parsed.matchedOptionValue("--marked", false));
        if (!forced) apply(fromEnvironment(), name -> false);
        if (!environment.getOrDefault(PasswordOptions.VARIABLE, "").isEmpty()) decided.add("password-file");
        portGiven = decided.contains("port");
        if (command.name().equals("serve")) {
            apply(config.serve(), name -> false);
            return;
        }
        String name = Remote.nameIn(place);
        ConfigFile.Section remote = name == null ? null : config.remotes().get(name);
        if (remote != null) saidOfPlace.addAll(remote.settings().keySet());
        if (remote != null) apply(remote, isClientFlag.or(ConfigReader.URL::equals));
        apply(config.client(), isClientFlag);
    }

    public List<Argument> arguments() {
        return arguments;
    }

    /** Reads a remote place. The port in a named remote's url yields to a flag or a variable, like all in the file. */
    public Remote place(String text) throws SieveException {
        Remote place = config.place(text, saidOfPlace.contains("rsh"));
        Remote.Server server = place.server();
        String name = Remote.nameIn(text);
        boolean yields = portGiven && name != null && config.remotes().containsKey(name);
        if (!server.ssh()) return yields ? new Remote(server.withPort(HostPort.NO_PORT), place.path()) : place;
        boolean flagged = saidOfPlace.contains("port") && (yields || server.port() == HostPort.NO_PORT);
        return flagged ? new Remote(server.withPort(Remote.Server.PORT_OF_FLAG), place.path()) : place;
    }

    private ConfigFile.Section fromEnvironment() {
        Map<String, ConfigFile.Setting> settings = new HashMap<>();
        for (OptionSpec option : command.options()) {
            String name = option.longestName().substring(2);
            String variable = "SIEVE_" + name.toUpperCase(Locale.ROOT).replace('-', '_');
            String value = environment.getOrDefault(variable, "");
            if (!value.isEmpty()) settings.put(name, new ConfigFile.Setting(List.of(value), variable));
        }
        return new ConfigFile.Section(settings, Path.of(""));
    }

    private void apply(ConfigFile.Section section, Predicate<String> forOtherCommands) throws SieveException {
        for (Map.Entry<String, ConfigFile.Setting> entry : section.settings().entrySet()) {
            String name = entry.getKey();
            ConfigFile.Setting setting = entry.getValue();
            OptionSpec option = command.optionsMap().get("--" + name);
            if (option == null && !forOtherCommands.test(name)) {
                throw Usage.error(
                        setting.origin() + ": there is no setting " + name + "; use the name of a flag from --help");
            }
            if (option == null || decided.contains(name)) continue;
            List<String> values = name.equals("tags") ? List.of(String.join(",", setting.values())) : setting.values();
            if (values.size() != 1 && !option.isMultiValue()) {
                throw Usage.error(setting.origin() + ": " + name + " takes one value, not a list; keep one");
            }
            for (String value : values) {
                String text = "--" + name + "=" + spell(option, value, section.base(), setting.origin());
                arguments.add(new Argument("--" + name, text, setting.origin()));
            }
        }
        decide(
                section.settings().keySet(),
                arguments.stream().anyMatch(each -> each.text().equals("--marked=true")));
    }

    private void decide(Set<String> names, boolean marked) {
        decided.addAll(names);
        for (Set<String> group : GROUPS) {
            if (!Collections.disjoint(group, names)) decided.addAll(group);
        }
        if (!Collections.disjoint(GROUPS.get(0), names) && !marked) decided.addAll(WITH_TAGS);
        if (names.contains("tags")) decided.addAll(GROUPS.get(0));
    }

    private String spell(OptionSpec option, String value, Path base, String origin) throws SieveException {
        if (option.type() == boolean.class) {
            String word = value.strip().toLowerCase(Locale.ROOT);
            if (YES.contains(word) || NO.contains(word)) return String.valueOf(YES.contains(word));
            throw Usage.error(origin + ": '" + value + "' is neither true nor false; write one of them");
        }
        boolean program = option.longestName().equals("--on-receive") && !value.contains("/");
        boolean builtin = option.longestName().endsWith("-policy") && value.startsWith(MarkingOptions.BUILTIN);
        boolean recipients =
                option.longestName().equals("--encrypt-to") && !value.matches("(?i)\\s*age[1-][\\w-]+\\s*");
        if ((!List.of(option.auxiliaryTypes()).contains(Path.class) && !recipients)
                || value.equals("-")
                || program
                || builtin) return value;
        return (value.startsWith("~/") ? ConfigFile.home(environment).resolve(value.substring(2)) : base.resolve(value))
                .toString();
    }
}
