package dev.sieve.nightly;

import static dev.sieve.nightly.Site.exits;
import static dev.sieve.nightly.Site.total;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sieve.cli.Cli;
import dev.sieve.mark.Marking;
import dev.sieve.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GetTest {
    private static final String TEXT = "public <$S>secret<$E>";

    @RegisterExtension
    final Rig rig = new Rig();

    private Path local;

    @BeforeEach
    void plant() throws IOException {
        Files.createDirectories(rig.inbox().resolve("d/e"));
        Trees.chmod(Files.writeString(rig.inbox().resolve("d/a"), TEXT), 0640);
        Files.writeString(rig.inbox().resolve("d/e/b"), "b");
        Files.createSymbolicLink(rig.inbox().resolve("d/link"), Path.of("a"));
        local = rig.root().resolve("local");
    }

    @Test
    void getAndLsAreOffUnlessAllowed() throws Exception {
        Site site = Site.open(rig, same -> same);

        assertThat(exits(4, site.run("get", site.at("d"), local)).err()).contains("--allow-get");
        assertThat(exits(4, site.run("ls", site.at("d"))).out()).isEmpty();
        assertThat(local).doesNotExist();
    }

    @Test
    void lsShowsOneLevelOrAll() throws Exception {
        Site site = Site.open(rig);

        assertThat(site.ok("ls", site.at("d")).out())
                .hasLineCount(3)
                .contains("link -> a")
                .containsPattern("-rw-r----- +21 \\S+ \\S+ a\n");
        List<JsonNode> all =
                Site.jsonLines(site.ok("ls", "-R", "--json", site.at("d/")).out());
        assertThat(all)
                .extracting(entry -> entry.required("path").asText() + " "
                        + entry.required("type").asText())
                .containsExactly("a file", "e folder", "e/b file", "link link");
        assertThat(exits(6, site.run("ls", site.at("missing"))).err()).contains("missing: no such file");
    }

    @Test
    void severalSourcesArriveAndAMissingOneIsNamed() throws Exception {
        Site site = Site.open(rig);

        assertThat(exits(6, site.run("get", site.at("d/a"), site.at("gone"), site.at("d/e"), local))
                        .err())
                .contains("gone");
        assertThat(Rig.filesIn(local)).containsExactly("a", "e/b");
        assertThat(total(site.run("get", "--json", site.at("d/a"), site.at("d/e"), local), "skipped"))
                .isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"true,true,7", "true,false,0", "false,true,0"})
    void textComesClearOnlyIfBothSidesSaySo(boolean serverMarks, boolean clientAllows, int plainBytes)
            throws Exception {
        Site site = Site.open(
                rig, server -> server.allowGet(true).marking(serverMarks ? Marking.tags() : Marking.secureOnly()));

        assertThat(total(
                        site.run("get", "--json", "--allow-clear=" + clientAllows, site.at("d/a"), local),
                        "plainBytes"))
                .isEqualTo(plainBytes);
        assertThat(local).hasContent(TEXT);
    }

    @Test
    void aPipeGoesThereAndBack() throws Exception {
        Site site = Site.open(rig);
        byte[] dump = Rig.randomBytes(1, 700_000);

        exits(
                0,
                Cli.run(
                        Map.of("HOME", rig.root().toString()),
                        dump,
                        "send",
                        "-",
                        site.at("db/dump"),
                        "--keys",
                        rig.keystore("client")));

        assertThat(site.ok("get", site.at("db/dump"), "-").rawOut()).isEqualTo(dump);
        assertThat(Trees.mode(rig.inbox().resolve("db/dump"))).isEqualTo(0600);
    }

    @ParameterizedTest
    @CsvSource({"keep,a", "version,a a.~1~"})
    void onExistsGuardsLocalFiles(String rule, String names) throws Exception {
        Site site = Site.open(rig);
        Files.writeString(Files.createDirectory(local).resolve("a"), "mine");

        site.ok("get", "--on-exists", rule, site.at("d/a"), local);

        assertThat(String.join(" ", Rig.filesIn(local))).isEqualTo(names);
        assertThat(local.resolve(names.substring(names.lastIndexOf(' ') + 1))).hasContent("mine");
    }
}
