package dev.sieve.cli.options;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The settings in a config file, under the names of the flags.
 *
 * @param client those at the top, for the commands that dial
 * @param remotes by name; each has a {@code url}
 */
record ConfigFile(Section client, Section serve, Map<String, Section> remotes) {
    /** One setting, and where it was made. */
    record Setting(List<String> values, String origin) {}

    /** Settings by flag, without the dashes. Relative paths among them start at {@code base}. */
    record Section(Map<String, Setting> settings, Path base) {
        static final Section EMPTY = new Section(Map.of(), Path.of(""));
    }

    static final ConfigFile NONE = new ConfigFile(Section.EMPTY, Section.EMPTY, Map.of());

    /** Reads the file that is named, or else the user's own if there is one. */
    static ConfigFile load(@Nullable Path named, Map<String, String> environment) throws SieveException {
        if (named != null) return ConfigReader.read(named);
        String fromEnvironment = environment.getOrDefault("SIEVE_CONFIG", "");
        if (!fromEnvironment.isEmpty()) return ConfigReader.read(Path.of(fromEnvironment));
        String configHome = environment.getOrDefault("XDG_CONFIG_HOME", "");
        Path folder =
                (configHome.isEmpty() ? home(environment).resolve(".config") : Path.of(configHome)).resolve("sieve");
        for (String name : List.of("config.yaml", "config.yml")) {
            if (Files.exists(folder.resolve(name))) return ConfigReader.read(folder.resolve(name));
        }
        return NONE;
    }

    static Path home(Map<String, String> environment) {
        return Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
    }

    /** Reads a remote place, which may start with the name of a remote. */
    Remote place(String text, boolean shellGiven) throws SieveException {
        String name = Remote.nameIn(text);
        Section remote = name == null ? null : remotes.get(name);
        if (name == null || remote == null) return Remote.parse(text, shellGiven);
        Setting url = requireNonNull(remote.settings().get(ConfigReader.URL));
        try {
            return Remote.parse(url.values().get(0), shellGiven).resolve(text.substring(name.length() + 1));
        } catch (SieveException e) {
            throw Usage.error(url.origin() + ": " + e.getMessage());
        }
    }
}
