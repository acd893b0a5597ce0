package dev.sieve.internal.transfer;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.internal.mark.Document;
import dev.sieve.internal.protocol.Answers;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ContentDigestTest {
    private static final int PAGE_BYTES = 4096;

    @Test
    void agreesWithASimpleDigestWhereverTheHolesAre() throws Exception {
        for (int seed = 0; seed < 40; seed++) {
            Random random = new Random(seed);
            byte[] file = islands(random, seed < 4 ? seed * PAGE_BYTES / 2 : random.nextInt(700_000));
            byte[] expected = simple(file, 0, file.length);
            assertThat(ContentDigest.of(Document.of(file))).as("seed %d", seed).isEqualTo(expected);
            assertThat(ContentDigest.of(sparse(file, 512 << random.nextInt(6))))
                    .as("seed %d", seed)
                    .isEqualTo(expected);
        }
    }

    @Test
    void aPartialFileIsDescribedSegmentBySegment() throws Exception {
        int mib = 1 << 20;
        byte[] file = islands(new Random(1), 2 * mib + 5);
        Answers.Wanted held = ContentDigest.describe(sparse(file, PAGE_BYTES));
        assertThat(held.heldBytes()).isEqualTo(file.length);
        assertThat(held.digests())
                .containsExactly(simple(file, 0, mib), simple(file, mib, 2 * mib), simple(file, 2 * mib, file.length));
    }

    @Test
    void zerosCountByTheirNumberAndPlace() throws Exception {
        Set<String> digests = new HashSet<>();
        for (String text : List.of(
                "", "\0", "\0".repeat(4096), "x" + "\0".repeat(8191), "\0".repeat(4096) + "x" + "\0".repeat(4095))) {
            digests.add(HexFormat.of().formatHex(ContentDigest.of(Document.of(text.getBytes(US_ASCII)))));
        }
        assertThat(digests).hasSize(5);
    }

    private static byte[] simple(byte[] file, int from, int to) throws Exception {
        MessageDigest sha256 = MessageDigest.getInstance("SHA-256");
        for (int at = from; at < to; at += PAGE_BYTES) {
            byte[] page = Arrays.copyOfRange(file, at, Math.min(to, at + PAGE_BYTES));
            if (Arrays.equals(page, new byte[page.length])) continue;
            sha256.update(ByteBuffer.allocate(8).putLong(at).array());
            sha256.update(page);
        }
        return sha256.digest(ByteBuffer.allocate(8).putLong(to).array());
    }

    private static byte[] islands(Random random, int length) throws Exception {
        byte[] file = new byte[length];
        for (int at = random.nextInt(9000); at < length; at += random.nextInt(150_000)) {
            for (int end = Math.min(length, at + random.nextInt(20_000)); at < end; at++)
                file[at] = (byte) random.nextInt();
        }
        return file;
    }

    /** Returns the file as a file system would hold it that makes a hole of each block of zeros. */
    private static Document sparse(byte[] file, int blockBytes) {
        BitSet data = new BitSet();
        for (int at = 0; at < file.length; at++) {
            if (file[at] != 0) data.set(at / blockBytes);
        }
        return new Document() {
            @Override
            public long size() {
                return file.length;
            }

            @Override
            public void read(long position, ByteBuffer into) {
                into.put(file, (int) position, into.remaining());
            }

            @Override
            public long nextData(long position) {
                long block = data.nextSetBit((int) (position / blockBytes));
                return block < 0 ? size() : Math.max(position, block * blockBytes);
            }

            @Override
            public long nextHole(long position) {
                long block = data.nextClearBit((int) (position / blockBytes) + 1);
                return Math.min(size(), block * blockBytes);
            }
        };
    }
}
