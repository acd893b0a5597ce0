package dev.sieve.http.internal.server;

import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The part of a file that a Range header asks for (RFC 9110, section 14). It is empty if it cannot be satisfied. */
record ByteRange(long first, long length) {
    private static final Pattern SINGLE = Pattern.compile("(?i)bytes=[ \\t]*(\\d*)-(\\d*)");
    private static final BigInteger LARGEST = BigInteger.valueOf(Long.MAX_VALUE);

    /** Returns null if the whole file is the answer, as it may be to several ranges or a malformed one. */
    static @Nullable ByteRange parse(String header, long size) {
        Matcher range = SINGLE.matcher(header);
        if (!range.matches()) return null;
        String from = range.group(1);
        String to = range.group(2);
        if (from.isEmpty()) {
            if (to.isEmpty() || (size == 0 && number(to) > 0)) return null;
            long length = Math.min(number(to), size);
            return new ByteRange(size - length, length);
        }
        long first = number(from);
        long last = to.isEmpty() ? Long.MAX_VALUE : number(to);
        if (last < first) return null;
        return first >= size ? new ByteRange(size, 0) : new ByteRange(first, Math.min(last, size - 1) - first + 1);
    }

    String contentRange(long size) {
        return "bytes " + (length == 0 ? "*" : first + "-" + (first + length - 1)) + "/" + size;
    }

    private static long number(String digits) {
        return new BigInteger(digits).min(LARGEST).longValue();
    }
}
