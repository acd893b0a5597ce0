package dev.sieve.nightly;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sieve.cli.Cli;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Relay;
import dev.sieve.rig.Rig;
import dev.sieve.rig.SieveProcess;
import dev.sieve.server.ServerBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A server on loopback, as the command line sees it. */
record Site(Rig rig, int port) {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Starts a server in this process that allows gets. */
    static Site open(Rig rig) throws IOException {
        return new Site(rig, rig.serve());
    }

    static Site open(Rig rig, UnaryOperator<ServerBuilder> choices) throws IOException {
        return new Site(rig, rig.serve(choices).address().getPort());
    }

    /** Starts {@code sieve serve} as a process, through the programs in {@code prefix}. */
    static SieveProcess serve(List<String> prefix, Rig rig, Object... flags) throws IOException {
        Stream<Object> usual =
                Stream.of("serve", rig.inbox(), "--keys", rig.keystore("server"), "--listen", "127.0.0.1:0");
        return SieveProcess.under(
                prefix, rig, Stream.concat(usual, Stream.of(flags)).toArray());
    }

    /** Returns the same server, reached through a relay. */
    Site through(Relay relay) {
        return new Site(rig, relay.port());
    }

    String at(String path) {
        return "sieve://127.0.0.1:" + port + "/" + path;
    }

    /** Runs a command in this process with the client's keys. */
    Finished run(Object... arguments) {
        return Cli.run(rig, withKeys(arguments));
    }

    /** Runs a command that must succeed. */
    Finished ok(Object... arguments) {
        return exits(0, run(arguments));
    }

    SieveProcess start(List<String> prefix, Object... arguments) throws IOException {
        return SieveProcess.under(prefix, rig, withKeys(arguments));
    }

    /** Sends the contents of the rig's source folder to the served one. */
    Finished sendAll(Object... flags) {
        return run(Stream.concat(Stream.of("send", rig.source() + "/", at(""), "--json"), Stream.of(flags))
                .toArray());
    }

    private Object[] withKeys(Object... arguments) {
        return Stream.concat(
                        Stream.of(arguments[0], "--keys", rig.keystore("client")),
                        Stream.of(arguments).skip(1))
                .toArray();
    }

    static Finished exits(int code, Finished command) {
        assertThat(command.exitCode()).as("%s", command).isEqualTo(code);
        return command;
    }

    static List<JsonNode> jsonLines(String text) throws IOException {
        List<JsonNode> lines = new ArrayList<>();
        for (String line : text.lines().toList()) lines.add(JSON.readTree(line));
        return lines;
    }

    /** Returns a number from the summary of a command that succeeded. */
    static long total(Finished command, String field) throws IOException {
        List<JsonNode> events = jsonLines(exits(0, command).out());
        return events.get(events.size() - 1).required(field).asLong();
    }

    static List<String> named(Finished command, String status) throws IOException {
        return jsonLines(command.out()).stream()
                .filter(event -> event.path("status").asText().equals(status))
                .map(event -> event.required("path").asText())
                .toList();
    }
}
