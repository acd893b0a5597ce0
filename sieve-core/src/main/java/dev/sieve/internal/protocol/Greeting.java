package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The first message in each direction on a TLS channel. */
@SuppressWarnings("ArrayRecordComponent") // Messages are passed on, never compared.
public sealed interface Greeting extends Message {
    /** Opens a session. It has an attempt if, and only if, it announces that feature. */
    record Hello(
            int lowestVersion,
            int highestVersion,
            Set<Feature> features,
            @Nullable Attempt attempt) implements Greeting {
        public Hello(int lowestVersion, int highestVersion, Set<Feature> features) {
            this(lowestVersion, highestVersion, features, null);
        }

        static Hello read(WireReader in) throws SieveException {
            int lowest = in.count("lowest version", Integer.MAX_VALUE);
            int highest = in.count("highest version", Integer.MAX_VALUE);
            Set<Feature> features = Feature.read(in);
            return new Hello(lowest, highest, features, features.contains(Feature.ATTEMPTS) ? Attempt.read(in) : null);
        }

        @Override
        public void write(WireWriter out) {
            Feature.write(features, out.number(lowestVersion).number(highestVersion));
            if (attempt != null) attempt.write(out);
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
