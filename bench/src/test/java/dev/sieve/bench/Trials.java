package dev.sieve.bench;

import static dev.sieve.bench.process.Programs.words;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sieve.ChildJvm;
import dev.sieve.bench.cli.Bench;
import dev.sieve.bench.process.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;

/** What the tests of the commands share. */
public final class Trials {
    private Trials() {}

    /** Writes a launcher, since the checkout's might start a build inside this one. */
    public static Path launcher(Path folder) throws IOException {
        Path launcher = Files.writeString(
                folder.resolve("sieve"), """
                #!/bin/sh
                exec %s $JAVA_OPTS %s "$@"
                """.formatted(ChildJvm.quoted(), dev.sieve.cli.Main.class.getName()));
        return Files.setPosixFilePermissions(launcher, PosixFilePermissions.fromString("rwx------"));
    }

    public static void assumeInstalled(String... programs) {
        assumeTrue(Programs.missing(List.of(programs)).isEmpty(), "needs " + List.of(programs));
    }

    /** Runs a command that must succeed, with its results going into a folder. */
    public static void run(Path folder, List<String> words) {
        String[] arguments =
                Stream.concat(words.stream(), Stream.of("--out=" + folder)).toArray(String[]::new);
        assertThat(Bench.commandLine().execute(arguments)).isZero();
    }

    public static JsonNode rows(Path table) throws IOException {
        return new ObjectMapper().readTree(table.toFile()).get("rows");
    }
}
