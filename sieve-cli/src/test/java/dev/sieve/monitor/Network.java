package dev.sieve.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sieve.cli.Cli;
import dev.sieve.cli.Served;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Servers, monitors and clients as the command line runs them, in this process. */
record Network(Rig rig) {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Starts a server with an audit log, and returns its port. */
    int serve(Object... flags) throws Exception {
        return portOf(Served.start(
                rig,
                join(
                        flags,
                        "serve",
                        rig.inbox(),
                        "--keys",
                        rig.keystore("server"),
                        "--listen=127.0.0.1:0",
                        "--audit-log",
                        file("audit.log"))));
    }

    Served relay(int server, Object... flags) throws Exception {
        return Served.start(
                rig,
                join(
                        flags,
                        "monitor",
                        "--listen=127.0.0.1:0",
                        "--forward=127.0.0.1:" + server,
                        "--out",
                        file("views"),
                        "--json"));
    }

    static int portOf(Served served) {
        return Integer.parseInt(
                served.output().lines().findFirst().orElseThrow().replaceFirst(".*:", ""));
    }

    static String at(int port) {
        return "sieve://127.0.0.1:" + port + "/";
    }

    /** Sends all of the source folder. */
    Finished send(int port, Object... flags) {
        return Cli.run(rig, join(flags, "send", rig.source() + "/", at(port), "--keys", rig.keystore("client")));
    }

    Finished read(Path capture, Object... flags) {
        return Cli.run(rig, join(flags, "monitor", "--pcap", capture, "--out", file("views"), "--json"));
    }

    Path file(String name) {
        return rig.root().resolve(name);
    }

    Path policy(String name, String text) throws IOException {
        return Files.writeString(file(name), text);
    }

    List<JsonNode> received() throws IOException {
        return events(Files.readString(file("audit.log")), "received").stream()
                .filter(line -> line.has("document"))
                .toList();
    }

    static List<JsonNode> events(String output, String kind) throws IOException {
        List<JsonNode> events = new ArrayList<>();
        for (String line : output.lines().toList()) {
            if (line.contains("\"event\":\"" + kind + "\"")) events.add(JSON.readTree(line));
        }
        return events;
    }

    /** Returns the fields that a monitor's events and the audit log have in common. */
    static List<String> evidence(List<JsonNode> events) {
        return events.stream()
                .map(event -> event.required("session") + " " + event.required("document") + " "
                        + event.required("clearSha256"))
                .sorted()
                .toList();
    }

    static String viewOf(JsonNode document) throws IOException {
        return Files.readString(Path.of(document.required("file").asText()));
    }

    static Finished exits(int code, Finished command) {
        assertThat(command.exitCode()).as("%s", command).isEqualTo(code);
        return command;
    }

    static Object[] join(Object[] last, Object... first) {
        return Stream.concat(Stream.of(first), Stream.of(last)).toArray();
    }
}
