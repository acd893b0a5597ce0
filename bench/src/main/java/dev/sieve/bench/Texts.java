package dev.sieve.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.SplittableRandom;

/** The texts that are sent. Equal arguments give equal bytes. */
public final class Texts {
    public static final int MEGABYTE = 1_000_000;

    private static final byte[] OPEN = "<$S>".getBytes(US_ASCII);
    private static final byte[] CLOSE = "<$E>".getBytes(US_ASCII);
    private static final int SEGMENTS = 5;
    private static final int DENSE_PERIOD_BYTES = 200;
    private static final int DENSE_SECRET_BYTES = 20;
    private static final int WORDS_A_LINE = 12;

    /** The scan stops at every dollar sign, so a text without any would flatter it. */
    private static final int WORDS_A_PRICE = 700;

    private static final List<String> WORDS = List.of(
            "the",
            "of",
            "and",
            "to",
            "a",
            "in",
            "was",
            "Patient",
            "report",
            "Monday",
            "results",
            "ward",
            "Sample",
            "discharged,",
            "normal.",
            "Entry",
            "follow-up",
            "2011",
            "with",
            "pressure");

    private Texts() {}

    /** Returns words and lines without tags. */
    public static byte[] prose(int bytes) {
        SplittableRandom random = new SplittableRandom(bytes);
        StringBuilder text = new StringBuilder();
        while (text.length() < bytes) {
            text.append(random.nextInt(WORDS_A_PRICE) == 0 ? "$40" : WORDS.get(random.nextInt(WORDS.size())));
            text.append(random.nextInt(WORDS_A_LINE) == 0 ? '\n' : ' ');
        }
        return text.substring(0, bytes).getBytes(US_ASCII);
    }

    /** Returns the thesis's text: five equal secret segments that, with their tags, make up {@code share} of it. */
    public static byte[] marked(int bytes, double share) {
        return tagged(bytes, bytes / SEGMENTS, (int) Math.round(share * bytes / SEGMENTS));
    }

    /** Returns a text with 20 bytes between tags in every 200. */
    public static byte[] dense(int bytes) {
        return tagged(bytes, DENSE_PERIOD_BYTES, OPEN.length + DENSE_SECRET_BYTES + CLOSE.length);
    }

    private static byte[] tagged(int bytes, int period, int secretBytes) {
        byte[] text = prose(bytes);
        for (int end = period; end <= bytes; end += period) {
            int start = end - secretBytes;
            System.arraycopy(OPEN, 0, text, start, OPEN.length);
            System.arraycopy(CLOSE, 0, text, end - CLOSE.length, CLOSE.length);
        }
        return text;
    }

    public static byte[] repeated(byte[] text, int copies) {
        ByteBuffer all = ByteBuffer.allocate(Math.multiplyExact(text.length, copies));
        while (all.hasRemaining()) all.put(text);
        return all.array();
    }

    public static void write(Path file, byte[] text, long copies) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocateDirect(text.length).put(text);
        try (FileChannel out = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            for (long copy = 0; copy < copies; copy++) {
                buffer.clear();
                while (buffer.hasRemaining()) out.write(buffer);
            }
        }
    }
}
