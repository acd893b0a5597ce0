package dev.sieve.policy.internal.document;

import dev.sieve.policy.internal.text.Doubt;
import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.Text;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Reads a zip's directory for what the JDK does not tell: where each entry's stored bytes lie. */
final class Zip {
    private static final int END_SIGNATURE = 0x06054b50;
    private static final int DIRECTORY_SIGNATURE = 0x02014b50;
    private static final int LOCAL_SIGNATURE = 0x04034b50;
    private static final int END_BYTES = 22;
    private static final int DIRECTORY_BYTES = 46;
    private static final int LOCAL_BYTES = 30;
    private static final int STORED = 0;
    private static final int DEFLATED = 8;

    record Member(String name, int method, int crc, long size, Text stored) {
        /** Returns the content, or null unless every stored byte went into it and it has the declared size. */
        byte @Nullable [] unpack(Verdicts budget) throws Doubt {
            byte[] content = method == DEFLATED ? Deflate.unpack(stored, false, 0, budget) : null;
            if (method == STORED && stored.to - stored.from <= Limits.PART_BYTES) {
                budget.countUnpacked(stored.to - stored.from);
                content = Arrays.copyOfRange(stored.bytes, stored.from, stored.to);
            }
            if (content == null || content.length != size) return null;
            CRC32 actual = new CRC32();
            actual.update(content);
            return (int) actual.getValue() == crc ? content : null;
        }
    }

    private Zip() {}

    static List<Member> members(Text file) throws Doubt {
        ByteBuffer zip = ByteBuffer.wrap(file.bytes, 0, file.to).order(ByteOrder.LITTLE_ENDIAN);
        int end = file.to - END_BYTES;
        while (end >= 0 && zip.getInt(end) != END_SIGNATURE) end--;
        if (end < 0) throw damaged();
        int count = zip.getChar(end + 10);
        if (count > Limits.PARTS) throw new Doubt("it has more than " + Limits.PARTS + " parts");
        List<Member> members = new ArrayList<>();
        for (int at = zip.getInt(end + 16); members.size() < count; ) {
            expect(zip, at, DIRECTORY_BYTES, DIRECTORY_SIGNATURE);
            int local = zip.getInt(at + 42);
            expect(zip, local, LOCAL_BYTES, LOCAL_SIGNATURE);
            int from = local + LOCAL_BYTES + zip.getChar(local + 26) + zip.getChar(local + 28);
            int size = zip.getInt(at + 20);
            if (size < 0 || size > file.to - from) throw damaged();
            int nameEnd = at + DIRECTORY_BYTES + zip.getChar(at + 28);
            members.add(new Member(
                    file.string(at + DIRECTORY_BYTES, nameEnd),
                    zip.getChar(at + 10),
                    zip.getInt(at + 16),
                    Integer.toUnsignedLong(zip.getInt(at + 24)),
                    file.part(from, from + size)));
            at = nameEnd + zip.getChar(at + 30) + zip.getChar(at + 32);
        }
        return members;
    }

    private static void expect(ByteBuffer zip, int at, int length, int signature) throws Doubt {
        if (at < 0 || at > zip.limit() - length || zip.getInt(at) != signature) throw damaged();
    }

    private static Doubt damaged() {
        return new Doubt("its zip directory is damaged, or in the 64-bit form");
    }
}
