package dev.sieve.internal.mark;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/**
 * Marks by the author's tags. A mistyped opening tag shows only at its closing tag, so no text is called public until
 * the markup after it has been seen: all of it for a file, {@link #HOLD_BACK_BYTES} of it in a single pass.
 *
 * @param strip whether the tags are left out of the chunks
 */
public record TagMarker(TagPair tags, boolean singlePass, boolean strip) implements Marker {
    public static final int HOLD_BACK_BYTES = 1 << 20;
    public static final TagMarker DEFAULT = new TagMarker(TagPair.DEFAULT, false, false);

    /** Throws IllegalArgumentException if a tag is unusable, or the two cannot be told apart. */
    public static TagMarker of(String open, String close) {
        return new TagMarker(new TagPair(open, close), false, false);
    }

    /** Says whether a chunk holds an opening tag, however the rest of it is marked up. */
    public boolean opensIn(Chunk chunk) {
        return tags.opensIn(chunk);
    }

    @Override
    public MarkedStream open(Document document, int chunkBytes, Consumer<String> notes) throws IOException {
        // Holding back all of a small file checks it as fully, and reads it once.
        if (singlePass || document.isStream() || document.size() <= HOLD_BACK_BYTES) {
            return HeldBackStream.open(this, document, chunkBytes, notes);
        }
        return CheckedStream.open(this, document, chunkBytes, notes);
    }

    @Override
    public String kind() {
        return "tags";
    }

    @Override
    public List<String> tagTexts() {
        return strip ? List.of() : List.of(tags.open().text(), tags.close().text());
    }

    @Override
    public boolean allowsClear() {
        return true;
    }

    @Override
    public boolean rewrites() {
        return strip;
    }

    /**
     * Says why text goes over TLS.
     *
     * @param where the fault's line and column
     * @throws IOException if tags were to be stripped, which broken markup makes a guess
     */
    String explain(Markup markup, String where, boolean partlySent) throws IOException {
        Markup.Fault fault = markup.fault();
        String outcome = partlySent ? "the rest of it goes over TLS" : "all of it goes over TLS";
        if (fault == null) return "no " + tags.open().text() + " tags; " + outcome;
        boolean binary = fault == Markup.Fault.NOT_TEXT && !markup.hasTags();
        if (binary) return "not text (it holds a NUL byte); " + outcome;
        String problem = where + ": " + fault.describe(tags);
        if (strip) throw new IOException(problem + ", so its tags cannot be stripped; fix it and send it again");
        return problem + "; " + outcome + " until that is fixed";
    }
}
