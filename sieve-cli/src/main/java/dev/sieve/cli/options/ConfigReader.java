package dev.sieve.cli.options;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import dev.sieve.SieveException;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.text.EncodedText;
import dev.sieve.internal.text.TextFiles;
import java.io.IOException;
import java.net.URL;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a config file: YAML, of which JSON is a part. */
final class ConfigReader {
    static final String URL = "url";

    private static final int MAX_BYTES = 1 << 20;
    private static final Pattern NO_BREAK_SPACE = Pattern.compile("(?m)^ *+(?:[\\w-]++:)?\\u00a0");
    private static final String STAR = "a value that starts with * needs quotes; write \"*.tmp\", say";

    private final Path file;
    private final YAMLParser yaml;
    private final Map<String, ConfigFile.Section> remotes = new HashMap<>();
    private ConfigFile.Section serve = ConfigFile.Section.EMPTY;

    private ConfigReader(Path file, YAMLParser yaml) {
        this.file = file;
        this.yaml = yaml;
    }

    static ConfigFile read(Path file) throws SieveException {
        try (YAMLParser yaml = new YAMLFactory().createParser(checked(text(file), file))) {
            ConfigReader reader = new ConfigReader(file, yaml);
            yaml.nextToken();
            ConfigFile.Section client = reader.section(true);
            if (yaml.nextToken() != null)
                throw reader.fault("a second YAML document starts here; keep all settings in one");
            return new ConfigFile(client, reader.serve, reader.remotes);
        } catch (SieveException e) {
            throw e;
        } catch (JsonProcessingException e) {
            // The parser's message goes on to quote the file.
            List<String> problems = e.getOriginalMessage()
                    .lines()
                    .filter(line -> !line.startsWith(" "))
                    .toList();
            int line = e.getLocation() == null ? 1 : e.getLocation().getLineNr();
            String problem = String.join(", ", problems);
            if (problem.contains("alias")) throw Usage.error(file + ", line " + line + ": " + STAR);
            throw Usage.error(file + ", near line " + line + ": not valid YAML (" + problem + "); fix it");
        } catch (IOException e) {
            throw Usage.error("cannot read the config file " + file + ": " + Causes.of(e) + "; check the name");
        }
    }

    private static String checked(String text, Path file) throws SieveException {
        OptionalInt tooLong = TextFiles.firstLongYamlLine(text);
        if (tooLong.isPresent())
            throw Usage.error(file + ", line " + tooLong.getAsInt() + ": " + TextFiles.LONG_YAML_LINE);
        // Text from a web page may hold spaces that look right, and that YAML takes for letters.
        Matcher space = NO_BREAK_SPACE.matcher(text);
        if (!space.find()) return text;
        long line = text.substring(0, space.end()).lines().count();
        throw Usage.error(file + ", line " + line + ": a no-break space; type an ordinary one in its place");
    }

    private static String text(Path file) throws IOException {
        byte[] bytes = TextFiles.readUpTo(file, MAX_BYTES + 1);
        if (bytes.length > MAX_BYTES) throw Usage.error(file + " is over 1 MiB; is it really a config file?");
        try {
            String text = new EncodedText(bytes).decodeStrictly().toString();
            if (text.indexOf('\0') < 0) return text;
        } catch (CharacterCodingException e) {
            // Guessing the encoding could name another file or folder than was meant.
        }
        throw Usage.error(file + " is not UTF-8 text; save it as UTF-8");
    }

    private ConfigFile.Section section(boolean top) throws IOException {
        Map<String, ConfigFile.Setting> settings = new LinkedHashMap<>();
        Set<String> seen = new HashSet<>();
        for (boolean any = isMapping(); any && yaml.nextToken() == JsonToken.FIELD_NAME; ) {
            String key = yaml.currentName().strip().toLowerCase(Locale.ROOT).replace('_', '-');
            String origin = where();
            if (!seen.add(key)) throw fault(key + " is set twice; keep one");
            yaml.nextToken();
            if (top && key.equals("remotes")) readRemotes();
            else if (top && key.equals("serve")) serve = section(false);
            else settings.put(key, new ConfigFile.Setting(values(key), origin));
        }
        return new ConfigFile.Section(
                settings, requireNonNull(file.toAbsolutePath().getParent()));
    }

    private void readRemotes() throws IOException {
        for (boolean any = isMapping(); any && yaml.nextToken() == JsonToken.FIELD_NAME; ) {
            String name = yaml.currentName();
            String origin = where();
            ConfigFile.Section remote = yaml.nextToken() == JsonToken.VALUE_STRING
                    ? new ConfigFile.Section(Map.of(URL, new ConfigFile.Setting(values(name), origin)), Path.of(""))
                    : section(false);
            ConfigFile.Setting url = remote.settings().get(URL);
            if (url == null || url.values().size() != 1) {
                throw Usage.error(origin + ": the remote " + name
                        + " needs one url; add url: sieve://HOST:PORT/PATH, or url: USER@HOST:PATH");
            }
            if (remotes.put(name, remote) != null) throw Usage.error(origin + ": two remotes are called " + name);
        }
    }

    /** Says false for a section that is empty. */
    private boolean isMapping() throws IOException {
        JsonToken token = yaml.currentToken();
        if (token == JsonToken.START_OBJECT) return true;
        if (token == null || token == JsonToken.VALUE_NULL || yaml.getText().isEmpty()) return false;
        throw fault("expected lines such as 'keys: client.p12'");
    }

    private List<String> values(String key) throws IOException {
        if (yaml.currentToken() != JsonToken.START_ARRAY) return List.of(scalar(key));
        List<String> values = new ArrayList<>();
        while (yaml.nextToken() != JsonToken.END_ARRAY) values.add(scalar(key));
        return values;
    }

    private String scalar(String key) throws IOException {
        if (yaml.isCurrentAlias()) throw fault(STAR);
        JsonToken token = yaml.currentToken();
        if (token.isScalarValue()
                && token != JsonToken.VALUE_NULL
                && !yaml.getText().isEmpty()) return yaml.getText();
        throw fault(key + " needs a value, or a list of values");
    }

    private String where() {
        return file + ", line " + yaml.currentTokenLocation().getLineNr();
    }

    private SieveException fault(String what) {
        return Usage.error(where() + ": " + what);
    }
}
