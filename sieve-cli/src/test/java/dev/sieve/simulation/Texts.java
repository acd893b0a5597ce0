package dev.sieve.simulation;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.zip.CRC32C;

/** Makes content in which a byte shows whether it is secret: secrets are the letters F to Q, and nothing else is. */
final class Texts {
    /** Names are secret too. */
    static final String NAME = "FGHIJKLMNO";

    static final String POLICY = "csv: {public: [note]}\n";

    static final int HEADER_BYTES = 10;

    private static final int SECRET_LETTERS = 12;
    private static final int MIN_SECRET_BYTES = 12;
    private static final int REPEAT_AFTER_BYTES = 1 << 20;

    private static final byte[] SECRET = stock('F');
    private static final byte[] PUBLIC = stock('a');

    private Texts() {}

    static boolean isSecret(byte letter) {
        return letter >= 'F' && letter < 'F' + SECRET_LETTERS;
    }

    /** Returns a whole file of about this size. Tables differ in which column is the secret one. */
    static byte[] file(Workload workload, SplittableRandom random, int size) {
        if (workload.marks != Workload.Marks.POLICY) return records(workload, random, false, size);
        boolean secretFirst = random.nextBoolean();
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        text.writeBytes((secretFirst ? "name,note\n" : "note,name\n").getBytes(US_ASCII));
        text.writeBytes(records(workload, random, secretFirst, size));
        return text.toByteArray();
    }

    /** Returns lines that may be appended to a file. */
    static byte[] more(Workload workload, SplittableRandom random, ByteBuffer file, int size) {
        return records(workload, random, file.remaining() > 1 && file.get(1) == 'a', size);
    }

    private static byte[] records(Workload workload, SplittableRandom random, boolean secretFirst, int size) {
        boolean table = workload.marks == Workload.Marks.POLICY;
        boolean allPublic =
                workload.marks == Workload.Marks.PUBLIC && workload.encryption != Workload.Encryption.AT_CLIENT;
        int longest = Math.max(8, size >> random.nextInt(2, 9));
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        while (text.size() < Math.min(size, REPEAT_AFTER_BYTES)) {
            int limit = Math.min(longest, table ? 2000 : 60_000);
            byte[] open = letters(random, 'a', 1 + random.nextInt(limit));
            byte[] secret = letters(random, allPublic ? 'a' : 'F', MIN_SECRET_BYTES + random.nextInt(limit));
            text.writeBytes(table && secretFirst ? secret : open);
            text.writeBytes((table ? "," : "<$S>").getBytes(US_ASCII));
            text.writeBytes(table && secretFirst ? open : secret);
            text.writeBytes((table ? "\n" : "<$E>\n").getBytes(US_ASCII));
        }
        byte[] once = text.toByteArray();
        while (text.size() < size) text.writeBytes(once);
        return text.toByteArray();
    }

    private static byte[] letters(SplittableRandom random, char first, int count) {
        byte[] stock = first == 'F' ? SECRET : PUBLIC;
        int from = random.nextInt(stock.length - count);
        return Arrays.copyOfRange(stock, from, from + count);
    }

    private static byte[] stock(char first) {
        byte[] letters = new byte[1 << 20];
        new SplittableRandom(first).nextBytes(letters);
        for (int i = 0; i < letters.length; i++)
            letters[i] = (byte) (first + (letters[i] & 0xff) * SECRET_LETTERS / 256);
        return letters;
    }

    /** Returns a number that stands for some content. */
    static long fingerprint(ByteBuffer content) {
        long length = content.remaining();
        CRC32C checksum = new CRC32C();
        checksum.update(content);
        return (length << 32) | checksum.getValue();
    }
}
