package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import dev.sieve.internal.text.Causes;
import java.util.List;

/** The small messages that keep a session going, or end it. */
public sealed interface Signal extends Message {
    /** The messages that have no body. */
    enum Empty implements Signal {
        JOINED(FrameType.JOINED),
        PING(FrameType.PING),
        DONE(FrameType.DONE);

        private final FrameType type;

        Empty(FrameType type) {
            this.type = type;
        }

        @Override
        public void write(WireWriter out) {}

        @Override
        public FrameType type() {
            return type;
        }
    }

    /** Lets the peer send more. */
    record Credit(int bytes) implements Signal {
        static Credit read(WireReader in) throws SieveException {
            return new Credit(in.count("credit", Integer.MAX_VALUE));
        }

        @Override
        public void write(WireWriter out) {
            out.number(bytes);
        }

        @Override
        public FrameType type() {
            return FrameType.CREDIT;
        }
    }

    /** Ends the session, and says why. */
    record Abort(SieveException.Kind kind, String reason) implements Signal {
        private static final List<SieveException.Kind> KINDS = List.of(
                SieveException.Kind.OTHER,
                SieveException.Kind.USAGE,
                SieveException.Kind.CONNECTION,
                SieveException.Kind.REFUSED,
                SieveException.Kind.INTEGRITY,
                SieveException.Kind.STORAGE);

        public static Abort of(SieveException failure) {
            return new Abort(failure.kind(), Causes.of(failure));
        }

        static Abort read(WireReader in) throws SieveException {
            return new Abort(in.choice("kind of failure", KINDS), in.text("reason"));
        }

        @Override
        public void write(WireWriter out) {
            out.choice(kind, KINDS).text(reason);
        }

        public SieveException toException(Role peer) {
            return new SieveException(kind, "the " + peer.label() + " says: " + reason);
        }

        @Override
        public FrameType type() {
            return FrameType.ABORT;
        }
    }
}
