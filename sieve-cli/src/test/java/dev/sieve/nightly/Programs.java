package dev.sieve.nightly;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** The system's own programs. A test that needs one skips without it. */
public final class Programs {
    private Programs() {}

    /** Returns what a command that must succeed prints. */
    public static String run(Object... command) throws Exception {
        Process process;
        try {
            process = new ProcessBuilder(Stream.of(command).map(String::valueOf).toList())
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException missing) {
            return Assumptions.abort(command[0] + " is not installed");
        }
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as("%s: %s", command[0], output).isZero();
        return output;
    }

    /** Returns a command prefix, having checked that it works here. */
    static List<String> prefix(String... words) throws InterruptedException {
        List<String> probe = new ArrayList<>(List.of(words));
        probe.add("true");
        try {
            assumeTrue(new ProcessBuilder(probe).start().waitFor() == 0, () -> "cannot run " + probe);
        } catch (IOException missing) {
            Assumptions.abort(words[0] + " is not installed");
        }
        return List.of(words);
    }

    /** Returns the prefix under which modes bind a process, as they do not bind root. */
    static List<String> boundByModes() throws Exception {
        return isRoot()
                ? prefix("setpriv", "--inh-caps=-all", "--bounding-set=-dac_override,-dac_read_search,-fowner")
                : List.of();
    }

    /** Returns the prefix under which a folder is a small disk, for that process alone. */
    static List<String> smallDiskAt(Path folder, String size) throws Exception {
        String script = "mount -t tmpfs -o size=" + size + " tmpfs \"$0\" && exec \"$@\"";
        return prefix("unshare", isRoot() ? "-m" : "-rm", "sh", "-c", script, folder.toString());
    }

    private static boolean isRoot() throws Exception {
        return run("id", "-u").strip().equals("0");
    }
}
