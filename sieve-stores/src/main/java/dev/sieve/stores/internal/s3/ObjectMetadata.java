package dev.sieve.stores.internal.s3;

import dev.sieve.internal.store.FileInfo;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** A file's mode and time as an object's user metadata, under the names and in the forms that rclone reads. */
final class ObjectMetadata {
    private static final String TIME = "mtime";
    private static final String MODE = "mode";
    private static final Pattern SECONDS = Pattern.compile("-?\\d{1,12}(\\.\\d{1,9})?");
    private static final Pattern OCTAL_MODE = Pattern.compile("0?10[0-7]{4}");
    private static final int REGULAR_FILE = 0100000;
    private static final int PERMISSIONS = 0777;

    /** Nothing says who may read an object that another tool stored, so only its owner may. */
    private static final int USUAL_MODE = 0600;

    private ObjectMetadata() {}

    @SuppressWarnings("JavaInstantGetSecondsGetNano") // Both parts are written.
    static Map<String, String> of(FileInfo.Metadata metadata) {
        Instant time = metadata.modified();
        BigDecimal seconds = BigDecimal.valueOf(time.getEpochSecond()).add(BigDecimal.valueOf(time.getNano(), 9));
        return Map.of(
                TIME,
                seconds.toPlainString(),
                MODE,
                Integer.toOctalString(REGULAR_FILE | (metadata.mode() & PERMISSIONS)));
    }

    /** The file's identity is its entity tag. */
    static FileInfo describe(long size, String entityTag, Instant stored, Map<String, String> headers) {
        Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        values.putAll(headers);
        String time = values.getOrDefault(TIME, "");
        String mode = values.getOrDefault(MODE, "");
        FileInfo.Metadata metadata = new FileInfo.Metadata(
                OCTAL_MODE.matcher(mode).matches() ? Integer.parseInt(mode, 8) & PERMISSIONS : USUAL_MODE,
                SECONDS.matcher(time).matches() ? instantOf(new BigDecimal(time)) : stored);
        return new FileInfo(FileInfo.Kind.FILE, size, metadata, "", stored, entityTag);
    }

    private static Instant instantOf(BigDecimal seconds) {
        BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
        return Instant.ofEpochSecond(
                whole.longValue(), seconds.subtract(whole).movePointRight(9).longValue());
    }
}
