package dev.sieve.internal.store;

import dev.sieve.internal.os.Platform;
import dev.sieve.internal.text.RawText;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * Converts between names and paths byte for byte. The JDK's own conversion goes by the locale, and loses what that
 * cannot spell; its file URIs, though, escape the very bytes.
 */
public final class RawPaths {
    private static final boolean BYTE_NAMES = File.separatorChar == '/';
    private static final Path ROOT = Path.of("/");

    private RawPaths() {}

    public static Path of(String name) {
        if (!BYTE_NAMES || RawText.isAscii(name)) return Path.of(name);
        StringBuilder uri = new StringBuilder("file://");
        for (String part : Names.parts(name)) {
            if (!part.isEmpty())
                uri.append('/').append(HexFormat.of().withPrefix("%").formatHex(RawText.encode(part)));
        }
        Path absolute = Path.of(URI.create(uri.toString()));
        return name.startsWith("/") ? absolute : absolute.subpath(0, absolute.getNameCount());
    }

    /** Compares the targets of links. Without descriptors a link is made from a path, which drops spare slashes. */
    public static boolean isSameTarget(String stored, String offered) {
        if (stored.equals(offered)) return true;
        return of(stored).equals(of(offered)) && !(Platform.bindingsAllowed() && Linux.AVAILABLE);
    }

    public static String text(Path path) {
        String text = path.toString();
        if (!BYTE_NAMES) return text.replace(File.separatorChar, '/');
        if (RawText.isAscii(text)) return text;
        String escaped = ROOT.resolve(path).toUri().getRawPath();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        // The URI of a folder gains a slash, but the target of a link may end in one of its own.
        int end = escaped.endsWith("/") && !text.endsWith("/") ? escaped.length() - 1 : escaped.length();
        for (int at = path.isAbsolute() ? 0 : 1; at < end; ) {
            boolean escape = escaped.charAt(at) == '%';
            bytes.write(escape ? HexFormat.fromHexDigits(escaped, at + 1, at + 3) : escaped.charAt(at));
            at += escape ? 3 : 1;
        }
        return RawText.decode(bytes.toByteArray());
    }
}
