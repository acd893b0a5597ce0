package dev.sieve.internal.protocol;

import dev.sieve.SieveException;

/** The first message in each direction on a TLS channel. */
@SuppressWarnings("ArrayRecordComponent") // Messages are passed on, never compared.
public sealed interface Greeting extends Message {
    /** Feature: the client means to use plain channels; the server allows them. */
    int CLEAR = 1;
    /** Feature: the client's CPU has AES instructions; so has the server's, and plain frames carry GMAC tags. */
    int FAST_AES = 2;
    /** Feature: the server marks the files that it sends, so a get can use plain channels. */
    int CLEAR_GET = 4;

    /** Opens a session. Unknown features are ignored. */
    record Hello(int lowestVersion, int highestVersion, int features) implements Greeting {
        static Hello read(WireReader in) throws SieveException {
            return new Hello(
                    in.count("lowest version", Integer.MAX_VALUE),
                    in.count("highest version", Integer.MAX_VALUE),
                    in.count("features", Integer.MAX_VALUE));
        }

        @Override
        public void write(WireWriter out) {
            out.number(lowestVersion).number(highestVersion).number(features);
        }

        @Override
        public FrameType type() {
            return FrameType.HELLO;
        }
    }

    /** Accepts a session. Further channels go to {@code host} and {@code port}, unless the host is empty. */
    record Welcome(int version, int features, byte[] sessionId, SessionSecret secret, String host, int port)
            implements Greeting {
        static Welcome read(WireReader in) throws SieveException {
            return new Welcome(
                    in.count("version", Integer.MAX_VALUE),
                    in.count("features", Integer.MAX_VALUE),
                    in.fixed("session id", Protocol.SESSION_ID_BYTES),
                    new SessionSecret(in.fixed("secret", SessionSecret.BYTES)),
                    in.text("host"),
                    in.count("port", 0xffff));
        }

        @Override
        public void write(WireWriter out) {
            out.number(version).number(features).fixed(sessionId).fixed(secret.exposeSecret());
            out.text(host).number(port);
        }

        public MacSuite suite() {
            return (features & FAST_AES) != 0 ? MacSuite.GMAC : MacSuite.CHACHA20_POLY1305;
        }

        @Override
        public FrameType type() {
            return FrameType.WELCOME;
        }
    }

    /** Adds a TLS channel to a session. */
    record Join(byte[] sessionId, int index) implements Greeting {
        static Join read(WireReader in) throws SieveException {
            return new Join(
                    in.fixed("session id", Protocol.SESSION_ID_BYTES),
                    in.count("channel index", Protocol.MAX_CHANNELS - 1));
        }

        @Override
        public void write(WireWriter out) {
            out.fixed(sessionId).number(index);
        }

        @Override
        public FrameType type() {
            return FrameType.JOIN;
        }
    }
}
