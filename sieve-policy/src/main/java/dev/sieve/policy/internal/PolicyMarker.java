package dev.sieve.policy.internal;

import dev.sieve.internal.mark.Document;
import dev.sieve.internal.mark.MarkedStream;
import dev.sieve.internal.mark.Marker;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/**
 * Marks by a policy.
 *
 * @param first reads the document and marks it first; the policy only ever adds secrets
 */
public record PolicyMarker(Rules rules, Marker first) implements Marker {
    @Override
    public MarkedStream open(Document document, int chunkBytes, Consumer<String> notes) throws IOException {
        return PolicyStream.open(this, document, chunkBytes, false, notes);
    }

    @Override
    public MarkedStream explain(Document document, int chunkBytes, Consumer<String> notes) throws IOException {
        return PolicyStream.open(this, document, chunkBytes, true, notes);
    }

    @Override
    public String kind() {
        return first.equals(Marker.allPublic()) ? "policy" : "policy and " + first.kind();
    }

    @Override
    public String policyDigest() {
        return rules.digest();
    }

    @Override
    public List<String> tagTexts() {
        return first.tagTexts();
    }

    @Override
    public boolean allowsClear() {
        return first.allowsClear();
    }

    @Override
    public boolean exposesTagged() {
        return first.exposesTagged();
    }

    @Override
    public boolean rewrites() {
        return first.rewrites();
    }
}
