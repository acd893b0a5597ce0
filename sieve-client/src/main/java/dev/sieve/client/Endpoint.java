package dev.sieve.client;

import dev.sieve.SieveException;
import dev.sieve.internal.transport.Addresses;
import dev.sieve.keys.Credentials;
import java.time.Instant;

/** Where a client's server is, and how it is reached. */
abstract class Endpoint {
    /** Returns what messages call it. */
    abstract String name();

    /** Throws if no transfer could start now. */
    void checkUsable() throws SieveException {}

    /** Says whether it is reached over ssh, where nothing travels clear and a path may lead anywhere. */
    boolean isSsh() {
        return false;
    }

    abstract Dialer newDialer(ClientOptions options) throws SieveException;

    /** A server that listens on a port, and knows its clients by their certificates. */
    static final class Listening extends Endpoint {
        private final String host;
        private final int port;
        private final Credentials credentials;

        Listening(String host, int port, Credentials credentials) {
            this.host = host;
            this.port = port;
            this.credentials = credentials;
        }

        @Override
        String name() {
            return Addresses.format(host, port);
        }

        @Override
        void checkUsable() throws SieveException {
            credentials.checkUsableAs(false);
            credentials.checkValid(Instant.now());
        }

        @Override
        Dialer newDialer(ClientOptions options) throws SieveException {
            return new SocketDialer(host, port, credentials, options);
        }
    }
}
