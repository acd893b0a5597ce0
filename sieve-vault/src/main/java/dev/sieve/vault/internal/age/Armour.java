package dev.sieve.vault.internal.age;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sieve.internal.text.EncodedText;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Decodes the strict PEM text that {@code age --armor} writes. */
public final class Armour implements ReadableByteChannel {
    private static final String BEGIN = "-----BEGIN AGE ENCRYPTED FILE-----";
    private static final String END = "-----END AGE ENCRYPTED FILE-----";
    private static final int LINE_CHARS = 64;
    private static final int LINE_BYTES = 48;
    private static final int MAX_BLANK_BYTES = 1024;

    /** Editors and mail add blank lines. */
    private static final Pattern START = Pattern.compile("\\s*(?=-----)");

    private final Input in;
    private ByteBuffer decoded = ByteBuffer.allocate(0);
    private boolean sawShortLine;
    private boolean ended;

    private Armour(Input in) {
        this.in = in;
    }

    public static boolean starts(Input in) throws IOException {
        return start(in).lookingAt();
    }

    /** Returns the decoded file if the input is armoured, and otherwise the input. */
    public static Input removed(Input in) throws IOException {
        Matcher start = start(in);
        if (!start.lookingAt()) return in;
        in.take(start.end());
        Armour armour = new Armour(in);
        if (!armour.line().equals(BEGIN)) throw Damage.armour("the first line is not " + BEGIN);
        return new Input(armour);
    }

    private static Matcher start(Input in) throws IOException {
        String first = in.peek(MAX_BLANK_BYTES);
        return START.matcher(first).region(new EncodedText(first.getBytes(ISO_8859_1)).start(), first.length());
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        while (!decoded.hasRemaining()) {
            if (ended) return -1;
            decodeLine();
        }
        return Input.move(decoded, into);
    }

    private void decodeLine() throws IOException {
        String line = line();
        if (line.equals(END)) {
            byte[] rest = in.take(MAX_BLANK_BYTES + 1);
            if (rest.length > MAX_BLANK_BYTES || !new String(rest, ISO_8859_1).matches("\\s*")) {
                throw Damage.armour("it is extended by text after the last line");
            }
            ended = true;
            return;
        }
        if (sawShortLine) throw Damage.armour("a short line is not followed by " + END);
        byte[] bytes = Base64Text.canonical(line, Base64.getEncoder());
        if (bytes == null || bytes.length == 0 || bytes.length > LINE_BYTES) {
            throw Damage.armour("the line before byte " + in.position() + " is not 1 to 64 characters of base64");
        }
        sawShortLine = bytes.length < LINE_BYTES;
        decoded = ByteBuffer.wrap(bytes);
    }

    private String line() throws IOException {
        String line = in.line(LINE_CHARS + "\r\n".length());
        if (line.isEmpty()) throw Damage.armour("it is truncated before " + END);
        int ending = line.endsWith("\r\n") ? 2 : line.endsWith("\n") ? 1 : 0;
        String text = line.substring(0, line.length() - ending);
        if (text.indexOf('\r') >= 0 || !text.strip().equals(text)) {
            throw Damage.armour("a line has spaces around it or a stray carriage return, which age forbids");
        }
        return text;
    }

    @Override
    public boolean isOpen() {
        return in.isOpen();
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
