package dev.sieve.http.internal.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.FuzzTest;
import java.math.BigInteger;
import java.util.List;

/** A Range header selects the bytes that RFC 9110, section 14.1.2, says it does, taken one by one. */
class RangeFuzzTest extends FuzzTest {
    @Override
    protected List<byte[]> seeds() {
        return latin1("bytes=0-0", "bytes=5-", "bytes=-3", "Bytes= 2-99999999999999999999", "bytes=1-2,4-5");
    }

    @Override
    protected boolean check(byte[] input) {
        String header = new String(input, ISO_8859_1);
        ByteRange largest = ByteRange.parse(header, Long.MAX_VALUE);
        if (largest == null) return false;
        assertThat(largest.first()).isNotNegative();
        assertThat(largest.length()).isBetween(0L, Long.MAX_VALUE - largest.first());
        int size = pieceBytes(input);
        ByteRange range = ByteRange.parse(header, size);
        String[] ends = header.substring("bytes=".length()).strip().split("-", -1);
        for (int at = 0; at < size; at++) {
            boolean asked = ends[0].isEmpty()
                    ? compare(size - at, ends[1]) <= 0
                    : compare(at, ends[0]) >= 0 && (ends[1].isEmpty() || compare(at, ends[1]) <= 0);
            assertThat(at >= range.first() && at < range.first() + range.length())
                    .isEqualTo(asked);
        }
        assertThat(range.first() + range.length()).isLessThanOrEqualTo(size);
        return true;
    }

    private static int compare(int number, String digits) {
        return BigInteger.valueOf(number).compareTo(new BigInteger(digits));
    }
}
