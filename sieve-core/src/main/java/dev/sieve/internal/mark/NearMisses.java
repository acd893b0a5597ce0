package dev.sieve.internal.mark;

import dev.sieve.internal.os.Libc;
import java.util.List;

/** The near misses of a pair of tags. Their recognisers are built at the first suspicion, which most files never raise. */
final class NearMisses {
    private final TagPair tags;
    private final Encoding encoding;
    private final List<AnchorSearch> escapeSearches;
    private List<NearMiss> recognisers = List.of();
    private boolean[] harmless = new boolean[0];

    NearMisses(TagPair tags, Encoding encoding) {
        this.tags = tags;
        this.encoding = encoding;
        boolean narrow = encoding == Encoding.NARROW;
        // The C library is quicker over the text twice than we are over it once.
        escapeSearches = narrow && Libc.isLoaded()
                ? List.of(
                        new AnchorSearch((byte) '%', (byte) '%', true), new AnchorSearch((byte) '#', (byte) '#', true))
                : List.of(new AnchorSearch((byte) '%', (byte) '#', false));
    }

    /** Says whether an anchor in narrow text is certainly in no tag and no near miss, as a dollar before a price is. */
    boolean isHarmlessBefore(int next) {
        if (harmless.length == 0) {
            harmless = new boolean[256];
            for (int each = 0; each < harmless.length; each++) {
                harmless[each] = !recognisers().get(0).mayContinueWith(each)
                        && !recognisers().get(1).mayContinueWith(each);
            }
        }
        return harmless[next];
    }

    /** Returns where a near miss with its anchor at {@code at} starts, or {@link NearMiss#NO_MATCH}. */
    int startAround(CodeUnits text, int at) {
        for (NearMiss recogniser : recognisers()) {
            int start = recogniser.startAround(text, at);
            if (start != NearMiss.NO_MATCH) return start;
        }
        return NearMiss.NO_MATCH;
    }

    /**
     * Returns the start of the body's first tag whose very anchor is escaped for a URL or for HTML, as in {@code
     * %3C%24S%3E}, or {@link NearMiss#NO_MATCH}. The search for anchors passes over these.
     */
    int firstEscaped(ReadBuffer read, CodeUnits text, int end) {
        int first = Integer.MAX_VALUE;
        for (AnchorSearch search : escapeSearches) {
            search.start(read, end);
            for (int hit = search.next(); hit < end; hit = search.next()) {
                int at = hit - encoding.lowByte();
                if ((read.offsetOf(at) & (text.unitBytes() - 1)) != 0) continue;
                int start = startAroundEscape(text, at);
                if (read.inBody(start)) first = Math.min(first, start);
            }
        }
        return first == Integer.MAX_VALUE ? NearMiss.NO_MATCH : first;
    }

    private int startAroundEscape(CodeUnits text, int sign) {
        int unit = text.unitBytes();
        boolean url = text.lowerCaseAt(sign) == '%' && Character.isDigit(text.lowerCaseAt(sign + unit));
        boolean html = text.lowerCaseAt(sign) == '#' && text.lowerCaseAt(sign - unit) == '&';
        if (!url && !html) return NearMiss.NO_MATCH;
        for (NearMiss recogniser : recognisers()) {
            int start = recogniser.startAroundEscape(text, url ? sign : sign - unit);
            if (start != NearMiss.NO_MATCH) return start;
        }
        return NearMiss.NO_MATCH;
    }

    private List<NearMiss> recognisers() {
        if (recognisers.isEmpty()) {
            recognisers = List.of(new NearMiss(tags.open(), encoding), new NearMiss(tags.close(), encoding));
        }
        return recognisers;
    }
}
