package dev.sieve.mark;

import dev.sieve.internal.Internal;
import dev.sieve.internal.mark.Marker;
import dev.sieve.internal.mark.TagMarker;

/**
 * The operator's word on what may travel clear. Content never widens it, and every doubt about a document sends that
 * document over TLS. Immutable.
 */
public final class Marking {
    private final Marker marker;

    private Marking(Marker marker) {
        this.marker = marker;
    }

    /** Everything travels inside TLS. This is the default. */
    public static Marking secureOnly() {
        return new Marking(Marker.allSecret());
    }

    /** All content may travel clear. It is still authenticated, and names stay inside TLS. */
    public static Marking allPublic() {
        return new Marking(Marker.allPublic());
    }

    /** Text between {@code <$S>} and {@code <$E>} is secret and the rest is not. This trusts all who write the file. */
    public static Marking tags() {
        return new Marking(TagMarker.DEFAULT);
    }

    /**
     * As {@link #tags()}, with another pair.
     *
     * @throws IllegalArgumentException unless each is 1 to 64 printable ASCII characters and neither holds the other
     */
    public static Marking tags(String open, String close) {
        return new Marking(TagMarker.of(open, close));
    }

    /**
     * Reads each file once instead of checking its markup first. A mistyped opening tag is then caught only if the
     * secret ends within 1 MiB. Streams are always read so.
     */
    public Marking singlePass() {
        TagMarker tagged = tagged();
        return new Marking(new TagMarker(tagged.tags(), true, tagged.strip()));
    }

    /** Delivers the text without its tags. A file with broken markup then fails. */
    public Marking strippingTags() {
        TagMarker tagged = tagged();
        return new Marking(new TagMarker(tagged.tags(), tagged.singlePass(), true));
    }

    /** Wraps the machinery of another of Sieve's modules. It is no part of the API. */
    @Internal
    public static Marking of(Marker marker) {
        return new Marking(marker);
    }

    /** Says whether any byte can travel clear. */
    public boolean allowsClear() {
        return marker.allowsClear();
    }

    /** Returns the machinery, for Sieve's other modules. It is no part of the API. */
    @Internal
    public Marker marker() {
        return marker;
    }

    private TagMarker tagged() {
        if (marker instanceof TagMarker tagged) return tagged;
        throw new IllegalStateException("this applies only to marking by tags");
    }
}
