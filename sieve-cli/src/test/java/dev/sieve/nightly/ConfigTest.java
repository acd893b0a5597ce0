package dev.sieve.nightly;

import static dev.sieve.nightly.Site.exits;
import static dev.sieve.nightly.Site.total;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.cli.Cli;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import dev.sieve.rig.SieveProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private Site site;
    private Path config;
    private int runs;

    @BeforeEach
    void plant() throws IOException {
        site = Site.open(rig);
        config = Files.createDirectories(rig.root().resolve(".config/sieve")).resolve("config.yaml");
        rig.write("a.txt", "public <$S>secret<$E> [[x]]");
    }

    @Test
    void theExampleMakesTheDailyCommandWork() throws Exception {
        String example = Files.readString(Path.of("../examples/config.yaml"));
        Files.writeString(config, example.replace("archive.example.org:7483", "localhost:" + site.port()));
        Files.copy(rig.keystore("client"), config.resolveSibling("client.p12"));
        Files.copy(rig.keystore("server"), config.resolveSibling("server.p12"));
        rig.write("scrap.tmp", "left out");

        exits(0, run(Map.of(), "send", rig.source() + "/", "archive:"));

        assertThat(Rig.filesIn(rig.inbox())).containsExactly("reports/a.txt");
        assertThat(exits(0, run(Map.of(), "ls", "archive:")).out()).endsWith(" a.txt\n");
        assertThat(total(run(Map.of(), "send", "--json", rig.source() + "/", "letters:"), "plainBytes"))
                .isPositive();

        Site served = new Site(
                rig,
                SieveProcess.start(
                                rig,
                                "serve",
                                rig.root().resolve("served"),
                                "--config",
                                config,
                                "--listen",
                                "127.0.0.1:0")
                        .port());
        exits(0, served.sendAll());
        assertThat(rig.root().resolve("served/client/a.txt")).exists();
        assertThat(config.resolveSibling("audit.jsonl")).content().contains("a.txt");
    }

    @Test
    void flagsBeatTheEnvironmentWhichBeatsTheRemoteWhichBeatsTheTop() throws Exception {
        Map<String, String> variable = Map.of("SIEVE_SECURE_CHANNELS", "4");
        write("secure-channels: 2", "");
        assertThat(channels(send(Map.of()))).isEqualTo(2);
        write("secure-channels: 2", "secure-channels: 3");
        assertThat(channels(send(Map.of()))).isEqualTo(3);
        assertThat(channels(send(variable))).isEqualTo(4);
        assertThat(channels(send(variable, "--secure-channels=5"))).isEqualTo(5);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            public: true       |                   | --json         | 27
            public: true       |                   | --secure-only  | 0
            public: true       | marked: yes       | --json         | 13
            public: true       | public: false     | --json         | 0
            public: true       |                   | --tags=[[,]]   | 22
            secure-only: true  | tags: "[[,]]"     | --json         | 22
            tags: ["[[", "]]"] |                   | --marked       | 22
            tags: "[[,]]"      |                   | --secure-only  | 0
            tags: "[[,]]"      |                   | --marked=false | 0
            tags: "[[,]]"      | marked: false     | --json         | 0
            """)
    void theStrongestPlaceThatSpeaksOfMarkingDecidesIt(String top, String remote, String flag, int plainBytes)
            throws Exception {
        write(top, remote == null ? "" : remote);

        assertThat(total(send(Map.of(), flag), "plainBytes")).isEqualTo(plainBytes);
    }

    @Test
    void aPortOrAPasswordFromOutsideBeatsTheFileToo() throws Exception {
        write("password-file: missing", "");
        assertThat(exits(2, send(Map.of())).err()).contains("password file");
        assertThat(send(Map.of("SIEVE_KEYSTORE_PASSWORD", "x")).err()).doesNotContain("the password file");

        write("", "");
        int strict = Site.open(rig, server -> server.allow("somebody-else")).port();
        assertThat(exits(4, send(Map.of(), "--port=" + strict)).err()).contains("not admitted");
        write("port: " + strict, "");
        exits(0, send(Map.of()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            retrys: 3         | there is no setting retrys
            retries: many     | many
            retries: [1, 2]   | one value
            retries:          | needs a value
            checksum: perhaps | neither true nor false
            exclude: *.tmp    | needs quotes
            timeout: soon     | not a duration
            retries:\u00a03   | no-break space
            """)
    void aMistakeIsNamedWithItsLine(String line, String message) throws Exception {
        write(line, "");

        assertThat(exits(2, send(Map.of())).err())
                .contains(config + ", line 1", message)
                .hasLineCount(1);
        assertThat(rig.inbox()).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aFileSavedOnWindowsReadsTheSame(String charset) throws Exception {
        write("Secure_Channels: 2  # two", "");
        Files.write(config, ("\ufeff" + Files.readString(config).replace("\n", "\r\n")).getBytes(charset));

        assertThat(channels(send(Map.of()))).isEqualTo(2);
    }

    @Test
    void theFileIsFoundByFlagThenVariableThenXdg() throws Exception {
        write("", "");
        Path moved = Files.move(config.getParent(), rig.root().resolve("sieve")).resolve("config.yaml");
        Map<String, String> missing = Map.of(
                "SIEVE_CONFIG", "missing.yaml", "XDG_CONFIG_HOME", rig.root().toString());

        exits(0, send(Map.of("XDG_CONFIG_HOME", rig.root().toString())));
        assertThat(exits(2, send(missing)).err()).contains("missing.yaml");
        exits(0, send(missing, "--config=" + moved));
    }

    private void write(String top, String remote) throws IOException {
        Files.write(
                config,
                List.of(
                        top,
                        "keys: ~/keys/client.p12",
                        "remotes:",
                        "  archive:",
                        "    url: " + site.at("in"),
                        "    " + remote));
    }

    private Finished send(Map<String, String> variables, String... flags) {
        return run(
                variables,
                Stream.concat(Stream.of("send", "--json", rig.source() + "/", "archive:" + ++runs), Stream.of(flags))
                        .toArray());
    }

    private Finished run(Map<String, String> variables, Object... arguments) {
        Map<String, String> environment = new HashMap<>(variables);
        environment.put("HOME", rig.root().toString());
        return Cli.run(environment, new byte[0], arguments);
    }

    private static int channels(Finished sent) throws IOException {
        return Site.jsonLines(exits(0, sent).out()).get(1).required("channels").size();
    }
}
