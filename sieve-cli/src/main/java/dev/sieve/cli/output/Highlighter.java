package dev.sieve.cli.output;

import dev.sieve.internal.text.EncodedText;
import dev.sieve.internal.text.Printable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Shows a document with its secrets set off, in colour or between brackets. Its text cannot drive the terminal. */
public final class Highlighter {
    private static final String COLOUR_ON = "\033[97;41m";
    private static final String COLOUR_OFF = "\033[0m";
    private static final int BUFFER_BYTES = 8192;

    private final Appendable out;
    private final boolean colour;
    private final ByteBuffer undecoded = ByteBuffer.allocate(BUFFER_BYTES);
    private final CharBuffer text = CharBuffer.allocate(BUFFER_BYTES);
    private @Nullable CharsetDecoder decoder;
    private boolean inSecret;
    private boolean atLineStart = true;

    public Highlighter(Appendable out, boolean colour) {
        this.out = out;
        this.colour = colour;
    }

    public void write(ByteBuffer bytes, boolean secret) throws IOException {
        if (secret != inSecret) out.append(edge(secret));
        inSecret = secret;
        while (bytes.hasRemaining()) {
            int length = Math.min(bytes.remaining(), undecoded.remaining());
            undecoded.put(bytes.slice(bytes.position(), length));
            bytes.position(bytes.position() + length);
            decode(false);
        }
    }

    /** Ends a secret, and says after it what made it one. */
    public void label(String rules) throws IOException {
        write(ByteBuffer.allocate(0), false);
        out.append("‹").append(Printable.of(rules)).append("›");
        atLineStart = false;
    }

    public void finish() throws IOException {
        decode(true);
        if (inSecret) out.append(edge(false));
        if (!atLineStart || (inSecret && !colour)) out.append('\n');
    }

    private String edge(boolean opens) {
        if (colour) return opens ? COLOUR_ON : COLOUR_OFF;
        return opens ? "⟦" : "⟧";
    }

    private void decode(boolean last) throws IOException {
        undecoded.flip();
        if (decoder == null) {
            EncodedText first = new EncodedText(Arrays.copyOf(undecoded.array(), undecoded.limit()));
            decoder = first.charset().newDecoder();
            undecoded.position(first.start());
        }
        while (true) {
            CoderResult result = decoder.decode(undecoded, text.clear(), last);
            print(text.flip().toString());
            if (result.isUnderflow()) break;
            for (int i = 0; result.isError() && i < result.length(); i++) {
                out.append("\\x").append(HexFormat.of().toHexDigits(undecoded.get()));
            }
        }
        undecoded.compact();
    }

    private void print(String decoded) throws IOException {
        int start = 0;
        for (int at = 0; at < decoded.length(); at++) {
            char c = decoded.charAt(at);
            // A return alone could hide a line behind the next, so it is shown unless a line feed follows.
            boolean lineEnd = c == '\r' && (at + 1 == decoded.length() || decoded.charAt(at + 1) == '\n');
            if (c != '\n' && c != '\t' && !lineEnd) continue;
            out.append(inert(decoded.substring(start, at)));
            if (!lineEnd) out.append(c);
            start = at + 1;
        }
        out.append(inert(decoded.substring(start)));
        if (!decoded.isEmpty()) atLineStart = decoded.endsWith("\n");
    }

    /** Brackets in the text itself would make public text look secret. */
    private String inert(String piece) {
        String printable = Printable.of(piece);
        return colour ? printable : printable.replace(edge(true), "\\u27e6").replace(edge(false), "\\u27e7");
    }
}
