package dev.sieve.bench.edge;

import static dev.sieve.bench.process.Programs.words;

import dev.sieve.bench.process.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The load: wrk on one thread, asking for the names in turn.
 *
 * @param contentShare how much of what is stored is content, so that padding earns nothing
 */
record Wrk(String url, List<String> names, String authorization, double contentShare) {
    /** The latencies are NaN unless each connection had time for two responses, as they would be only the lucky ones. */
    record Result(double megabytesPerSecond, double requestsPerSecond, double meanMillis, double p99Millis) {}

    private static final String SCRIPT = """
            local names, authorization, requests, turn = {"%s"}, "%s", {}, 0
            function init()
              local headers = {Authorization = authorization ~= "" and authorization or nil}
              for i, name in ipairs(names) do requests[i] = wrk.format("GET", "/" .. name, headers) end
            end
            function request()
              turn = turn %% #requests + 1
              return requests[turn]
            end
            function done(summary, latency)
              local e = summary.errors
              print("result", e.connect + e.read + e.write + e.status + e.timeout, summary.duration,
                summary.bytes, summary.requests, latency.mean, latency:percentile(99))
            end
            """;

    Result run(int connections, int seconds, Path folder) throws IOException {
        Files.writeString(folder.resolve("load.lua"), SCRIPT.formatted(String.join("\", \"", names), authorization));
        String output = Programs.run(
                words("wrk -t1 -c%s -d%s --timeout %s -s load.lua %s", connections, seconds, 2 * seconds, url), folder);
        double[] fields = Stream.of(
                        output.substring(output.lastIndexOf("result")).strip().split("\t", -1))
                .skip(1)
                .mapToDouble(Double::parseDouble)
                .toArray();
        if (fields[0] > 0) throw new IOException("requests failed, or ulimit -n is too low for wrk: " + output);
        double micros = fields[1];
        double responses = fields[3];
        double toMillis = responses >= 2.0 * connections ? 1e-3 : Double.NaN;
        return new Result(
                contentShare * fields[2] / micros,
                1e6 * responses / micros,
                toMillis * fields[4],
                toMillis * fields[5]);
    }
}
