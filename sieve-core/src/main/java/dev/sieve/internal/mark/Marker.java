package dev.sieve.internal.mark;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** Decides which bytes of a document are secret. Stateless, so one serves any number of transfers. */
public interface Marker {
    static Marker allSecret() {
        return UniformMarker.ALL_SECRET;
    }

    static Marker allPublic() {
        return UniformMarker.ALL_PUBLIC;
    }

    /**
     * Starts on a document, and may read all of it first.
     *
     * @param chunkBytes the longest chunk to give out; the marks never depend on it
     * @param notes hears why a document goes over TLS
     */
    MarkedStream open(Document document, int chunkBytes, Consumer<String> notes) throws IOException;

    /** Opens a document as {@link #open} does, and keeps what {@link MarkedStream#rulesOf} needs. */
    default MarkedStream explain(Document document, int chunkBytes, Consumer<String> notes) throws IOException {
        return open(document, chunkBytes, notes);
    }

    /** Returns the kind of marking in a word or two, as a client declares it. */
    String kind();

    /** Returns the SHA-256 of its policy in hex, or nothing. */
    default String policyDigest() {
        return "";
    }

    /** Returns the tags that stay in its chunks. */
    default List<String> tagTexts() {
        return List.of();
    }

    /** Says whether any byte can come out as public. */
    boolean allowsClear();

    /** Says whether it is the content that makes a byte public, so that marks hold for one version of it only. */
    default boolean clearsByContent() {
        return allowsClear();
    }

    /** Says whether text between tags can come out as public, which is worth a warning. */
    default boolean exposesTagged() {
        return false;
    }

    /** Says whether the chunks can differ from the document, so that its size does not tell what is delivered. */
    default boolean rewrites() {
        return false;
    }
}
