package dev.sieve.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sieve.cli.Cli;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import dev.sieve.rig.SieveProcess;
import java.io.IOException;
import java.nio.file.Path;

/** The two builds of the {@code sieve} command that must understand each other. */
enum Build {
    RELEASE,
    CURRENT;

    /** Returns the built checkout of the release, or skips the test. */
    static Path releaseFolder() {
        String folder = System.getenv("SIEVE_RELEASE");
        assumeTrue(folder != null, "SIEVE_RELEASE does not name a built checkout of the release; .ci/run makes one");
        return Path.of(folder);
    }

    Build other() {
        return this == RELEASE ? CURRENT : RELEASE;
    }

    SieveProcess start(Rig rig, Object... arguments) throws IOException {
        return this == RELEASE
                ? SieveProcess.ofBuild(releaseFolder().resolve("sieve"), rig, arguments)
                : SieveProcess.start(rig, arguments);
    }

    Finished attempt(Rig rig, Object... arguments) throws Exception {
        return this == RELEASE ? start(rig, arguments).finish() : Cli.run(rig, arguments);
    }

    /** Returns what a command that must succeed prints. */
    String run(Rig rig, Object... arguments) throws Exception {
        Finished finished = attempt(rig, arguments);
        assertThat(finished.exitCode()).as("%s: %s", this, finished).isZero();
        return finished.out();
    }
}
