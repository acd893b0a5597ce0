package dev.sieve.bench.peers;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sieve.bench.process.Target;
import dev.sieve.bench.report.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The copies of one workload to one target, by tools that took turns. Only times within one part are ever compared.
 *
 * @param started an instant in ISO 8601
 */
record Part(Workload workload, Target target, long bytes, String started, List<String> notes, List<Copy> copies) {
    /** Reads all the parts in a folder, the newest first. */
    static List<Part> readAll(Path folder) throws IOException {
        List<Part> parts = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".json")).toList()) {
                parts.add(new ObjectMapper().readValue(file.toFile(), Part.class));
            }
        }
        parts.sort(Comparator.comparing((Part part) -> Instant.parse(part.started()))
                .reversed());
        return parts;
    }

    void write(Path folder) throws IOException {
        Path file = folder.resolve(workload + "-" + target + "-" + started.replace(':', '-') + ".json");
        new ObjectMapper().writerWithDefaultPrettyPrinter().writeValue(file.toFile(), this);
    }

    List<Copy> all(Tool tool) {
        return copies.stream().filter(copy -> copy.tool() == tool).toList();
    }

    /** Returns a tool's copies without the warm-up, one for each round. */
    List<Copy> timed(Tool tool) {
        return all(tool).stream().filter(copy -> !copy.warmUp()).toList();
    }

    Sample seconds(Tool tool) {
        return Sample.of(timed(tool), Copy::seconds);
    }
}
