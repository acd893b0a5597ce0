package dev.sieve.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** A text file's bytes, in the encoding that their byte order mark names, or else in UTF-8. It does not copy them. */
public final class EncodedText {
    private final byte[] bytes;
    private final Charset charset;
    private final int start;

    public EncodedText(byte[] bytes) {
        this.bytes = bytes;
        try (BOMInputStream in = BOMInputStream.builder()
                .setInputStream(new ByteArrayInputStream(bytes))
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE)
                .get()) {
            charset = in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : UTF_8;
            start = in.hasBOM() ? in.getBOM().length() : 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Charset charset() {
        return charset;
    }

    /** Returns the index of the first byte after the byte order mark. */
    public int start() {
        return start;
    }

    /** Decodes the text, with U+FFFD for each malformed sequence. A caller can wipe the buffer's array. */
    public CharBuffer decode() {
        return charset.decode(ByteBuffer.wrap(bytes).position(start));
    }

    /** Decodes text in which a misread letter would change the meaning. */
    public CharBuffer decodeStrictly() throws CharacterCodingException {
        return charset.newDecoder().decode(ByteBuffer.wrap(bytes).position(start));
    }

    /** Decodes as {@link #decode} does, a little at a time. */
    public Reader reader() {
        return new InputStreamReader(new ByteArrayInputStream(bytes, start, bytes.length - start), charset);
    }
}
