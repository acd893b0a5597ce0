package dev.sieve.internal.text;

import java.io.ByteArrayOutputStream;
import java.util.HexFormat;

/** File names in URLs. Unlike the JDK's codecs, this one keeps a plus sign, and bytes that are not UTF-8. */
public final class UrlNames {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private UrlNames() {}

    /** Escapes all but the slash and RFC 3986's unreserved characters, so the result is safe in HTML and headers. */
    public static String encode(String name) {
        StringBuilder out = new StringBuilder(name.length());
        for (byte b : RawText.encode(name)) {
            if (b > 0 && (Character.isLetterOrDigit(b) || "/-._~".indexOf(b) >= 0)) out.append((char) b);
            else HEX.toHexDigits(out.append('%'), b);
        }
        return out.toString();
    }

    /** A percent sign that starts no escape stands for itself, as it does in browsers. */
    public static String decode(byte[] url) {
        ByteArrayOutputStream out = new ByteArrayOutputStream(url.length);
        int i = 0;
        while (i < url.length) {
            boolean escape = url[i] == '%'
                    && i + 2 < url.length
                    && HexFormat.isHexDigit(url[i + 1])
                    && HexFormat.isHexDigit(url[i + 2]);
            out.write(escape ? HexFormat.fromHexDigit(url[i + 1]) << 4 | HexFormat.fromHexDigit(url[i + 2]) : url[i]);
            i += escape ? 3 : 1;
        }
        return RawText.decode(out.toByteArray());
    }
}
