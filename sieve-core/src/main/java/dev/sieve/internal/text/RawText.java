package dev.sieve.internal.text;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;

/**
 * Converts between bytes and text without loss. File names are bytes that are usually UTF-8; a byte that is not
 * becomes the lone surrogate U+DC00 + byte, as in Python's PEP 383.
 */
public final class RawText {
    private static final int RAW_BASE = 0xdc00;
    private static final char REPLACEMENT = 0xfffd;

    private RawText() {}

    public static String decode(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        if (text.indexOf(REPLACEMENT) < 0) return text;
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(bytes);
        CharBuffer out = CharBuffer.allocate(bytes.length);
        while (decoder.decode(in, out, true).isError()) out.put((char) (RAW_BASE | (in.get() & 0xff)));
        return out.flip().toString();
    }

    public static byte[] encode(String text) {
        if (isAscii(text)) return text.getBytes(US_ASCII);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        text.codePoints().forEach(c -> {
            if (isRawByte(c)) out.write(c);
            else out.writeBytes(Character.toString(c).getBytes(UTF_8));
        });
        return out.toByteArray();
    }

    public static boolean isAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 0x7f) return false;
        }
        return true;
    }

    static boolean isRawByte(int codePoint) {
        return codePoint >= RAW_BASE + 0x80 && codePoint <= RAW_BASE + 0xff;
    }
}
