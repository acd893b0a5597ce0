package dev.sieve.http.internal.edge;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import dev.sieve.SieveException;
import dev.sieve.http.internal.player.Catalog;
import dev.sieve.internal.text.UrlNames;
import dev.sieve.vault.internal.share.EdgeShare;
import dev.sieve.vault.internal.share.ViewerShare;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What an edge and a viewer add to HTTP, as docs/edge.md specifies it. Each writer stands by its reader. */
public final class EdgeProtocol {
    static final String VERSION_HEADER = "Sieve-Edge";
    static final String VERSION = "1";
    static final String TRANSFORM_HEADER = "Sieve-Transform";
    static final int FILES_PER_PAGE = 1000;

    /** The status for a stored file whose header is damaged. */
    static final int DAMAGED = 422;

    private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();
    private static final String FIELD = "[A-Za-z0-9_-]{43}";
    private static final Pattern AUTHORIZATION = Pattern.compile("(?i:Bearer) +(" + FIELD + ")");
    private static final Pattern POINTS =
            Pattern.compile(FIELD + "(?:," + FIELD + "){0," + (EdgeShare.MAX_STANZAS - 1) + "}");
    private static final Pattern LISTED = Pattern.compile("(\\d{1,18}) (-?\\d{1,12}) ([!-~]+)");

    private EdgeProtocol() {}

    /** Returns the value of the Authorization header, which is secret. */
    public static String authorization(ViewerShare viewer) {
        return "Bearer " + BASE64.encodeToString(viewer.exposeCredential());
    }

    static byte @Nullable [] credentialIn(String authorization) {
        Matcher bearer = AUTHORIZATION.matcher(authorization);
        return bearer.matches() ? Base64.getUrlDecoder().decode(bearer.group(1)) : null;
    }

    static String transform(List<byte[]> points) {
        return points.stream().map(BASE64::encodeToString).collect(joining(","));
    }

    static List<byte[]> pointsIn(String transform) throws SieveException {
        if (!POINTS.matcher(transform).matches()) throw violation("no valid " + TRANSFORM_HEADER);
        return Stream.of(transform.split(",", -1))
                .map(Base64.getUrlDecoder()::decode)
                .toList();
    }

    static String listing(List<Catalog.Entry> files) {
        return files.stream()
                .map(file -> file.size() + " " + file.modified().getEpochSecond() + " " + UrlNames.encode(file.name())
                        + "\n")
                .collect(joining());
    }

    static List<Catalog.Entry> filesIn(String listing) throws SieveException {
        List<Catalog.Entry> files = new ArrayList<>();
        for (String line : listing.lines().limit(FILES_PER_PAGE + 1).toList()) {
            Matcher fields = LISTED.matcher(line);
            if (!fields.matches() || files.size() == FILES_PER_PAGE) throw violation("a malformed listing");
            files.add(new Catalog.Entry(
                    UrlNames.decode(fields.group(3).getBytes(US_ASCII)),
                    Long.parseLong(fields.group(1)),
                    Instant.ofEpochSecond(Long.parseLong(fields.group(2)))));
        }
        return files;
    }

    static SieveException violation(String what) {
        return new SieveException(
                SieveException.Kind.OTHER,
                "the edge sent " + what + "; check that the URL is that of sieve edge serve");
    }
}
