package dev.sieve.bench.peers;

import java.util.List;

/** What lies between the clients and the servers. Its defaults are those of loopback. */
interface Network {
    Network LOOPBACK = new Network() {};

    default String serverAddress() {
        return "127.0.0.1";
    }

    /** Returns the command that runs a client's command at its end. */
    default List<String> atClient(List<String> command) {
        return command;
    }

    /** Returns the command that runs a server's command at its end. */
    default List<String> atServer(List<String> command) {
        return command;
    }
}
