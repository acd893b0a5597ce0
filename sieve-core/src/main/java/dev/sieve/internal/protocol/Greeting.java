package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import java.util.Set;

/** The first message in each direction on a TLS channel. */
@SuppressWarnings("ArrayRecordComponent") // Messages are passed on, never compared.
public sealed interface Greeting extends Message {
    /** Opens a session. */
    record Hello(int lowestVersion, int highestVersion, Set<Feature> features) implements Greeting {
        static Hello read(WireReader in) throws SieveException {
            return new Hello(
                    in.count("lowest version", Integer.MAX_VALUE),
                    in.count("highest version", Integer.MAX_VALUE),
                    Feature.read(in));
        }

        @Override
        public void write(WireWriter out) {
            Feature.write(features, out.number(lowestVersion).number(highestVersion));
        }

        @Override
        public FrameType type() {
            return FrameType.HELLO;
        }
    }

    /** Accepts a session. Further channels go to {@code host} and {@code port}, unless the host is empty. */
    record Welcome(int version, Set<Feature> features, byte[] sessionId, SessionSecret secret, String host, int port)
            implements Greeting {
        static Welcome read(WireReader in) throws SieveException {
            return new Welcome(
                    in.count("version", Integer.MAX_VALUE),
                    Feature.read(in),
                    in.fixed("session id", Protocol.SESSION_ID_BYTES),
                    new SessionSecret(in.fixed("secret", SessionSecret.BYTES)),
                    in.text("host"),
                    in.count("port", 0xffff));
        }

        @Override
        public void write(WireWriter out) {
            Feature.write(features, out.number(version));
            out.fixed(sessionId).fixed(secret.exposeSecret());
            out.text(host).number(port);
        }

        public MacSuite suite() {
            return features.contains(Feature.FAST_AES) ? MacSuite.GMAC : MacSuite.CHACHA20_POLY1305;
        }

        @Override
        public FrameType type() {
            return FrameType.WELCOME;
        }
    }

    /** Adds a TLS channel to a session or, if {@code again}, gives one of its TLS channels a new connection. */
    record Join(byte[] sessionId, int index, boolean again) implements Greeting {
        public Join(byte[] sessionId, int index) {
            this(sessionId, index, false);
        }

        static Join read(WireReader in, boolean again) throws SieveException {
            return new Join(
                    in.fixed("session id", Protocol.SESSION_ID_BYTES),
                    in.count("channel index", Protocol.MAX_CHANNELS - 1),
                    again);
        }

        @Override
        public void write(WireWriter out) {
            out.fixed(sessionId).number(index);
        }

        @Override
        public FrameType type() {
            return again ? FrameType.REJOIN : FrameType.JOIN;
        }
    }
}
