package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import java.util.EnumSet;
import java.util.Set;

/** What an end announces in its greeting. The welcome's features hold for the whole session. */
public enum Feature {
    /** The client means to use plain channels; the server allows them. */
    CLEAR(1),
    /** This end's CPU has AES instructions. If both have, plain frames are authenticated with GMAC. */
    FAST_AES(2),
    /** The server marks the files that it sends, so a get can use plain channels. */
    CLEAR_GET(4),
    /** The ends measure the round trip, keep idle channels alive, report stalls, and may add channels to a get. */
    FEEDBACK(128),
    /** A TLS channel can move to a new connection, and so to new keys. */
    RENEWAL(256),
    /** A get brings a listed name even if a pattern excludes its parent. The first release refuses such a name. */
    LISTED_NAMES(512),
    /** Entries say which file they are, so that the receiver can refuse to store onto the source. */
    IDENTITY(1024),
    /** The hello names the client's {@link Attempt}, and the server ends the earlier ones. */
    ATTEMPTS(4096),
    /** The client wants the plain channels to carry a view of every document, in either direction; the server can. */
    VIEW(1 << 17),
    /** The client may say how it marks what it sends. */
    DECLARATION(1 << 20),
    /** The server says why it keeps the client waiting. */
    WAITING(8192),
    /** A file may be sent as changes to the receiver's copy, and secret frames may be compressed. */
    DELTA(1 << 14),
    /** A request may delete, and may bring its own rules for skipping. */
    MIRROR(1 << 15),
    /** Entries may have owners, extended attributes and hard links, and may be special files. */
    METADATA(1 << 16);

    private final int bit;

    Feature(int bit) {
        this.bit = bit;
    }

    /** Returns those that this version always announces. The others depend on its options or its machine. */
    public static Set<Feature> builtIn() {
        return EnumSet.complementOf(EnumSet.of(CLEAR, FAST_AES, CLEAR_GET, VIEW));
    }

    /** Ignores unknown bits, which a later version may have set. */
    static Set<Feature> read(WireReader in) throws SieveException {
        int bits = in.count("features", Integer.MAX_VALUE);
        Set<Feature> features = EnumSet.noneOf(Feature.class);
        for (Feature feature : values()) {
            if ((bits & feature.bit) != 0) features.add(feature);
        }
        return features;
    }

    static void write(Set<Feature> features, WireWriter out) {
        int bits = 0;
        for (Feature feature : features) bits |= feature.bit;
        out.number(bits);
    }
}
