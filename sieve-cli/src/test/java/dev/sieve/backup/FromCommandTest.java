package dev.sieve.backup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.rig.Rig;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FromCommandTest {
    private static final String FLAG = "--stdin-from-command";

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void onlyTheOutputOfAProgramThatSucceedsReplacesTheOldFile() throws Exception {
        Backups site = new Backups(rig);
        site.port = rig.serve();
        site.remote(0, "send", FLAG, site.at("dump"), "--", "printf", "%s|", "good", "$HOME", "--json");
        for (String script :
                new String[] {"exit 3", "head -c 3000000 /dev/zero; exit 3", "echo half; exec >&-; sleep 0.1; exit 3"
                }) {
            assertThat(site.remote(6, "send", FLAG, site.at("dump"), "--", "sh", "-c", script)
                            .err())
                    .contains("exited with 3");
        }
        site.remote(6, "send", FLAG, site.at("dump"), "--", "sh", "-c", "echo half; kill -9 $$");
        assertThat(site.remote(6, "send", FLAG, site.at("dump"), "--", "/no/such/program")
                        .err())
                .contains("cannot be run");
        assertThat(rig.inbox().resolve("dump")).hasContent("good|$HOME|--json|");
        Rig.await("nothing else is left", () -> Rig.filesIn(rig.inbox()).size() == 1);
    }

    @Test
    void aDryRunOrAMistakeRunsNothing() throws Exception {
        Backups site = new Backups(rig);
        site.port = rig.serve();
        Path trace = rig.root().resolve("ran");
        site.remote(0, "send", "-n", FLAG, site.at("dump"), "--", "touch", trace);
        site.remote(2, "send", FLAG, site.at("dump"), "touch", trace);
        site.remote(2, "send", FLAG, site.at("folder/"), "--", "touch", trace);
        site.remote(2, "send", FLAG, site.at("dump"), "--");
        assertThat(trace).doesNotExist();
    }
}
