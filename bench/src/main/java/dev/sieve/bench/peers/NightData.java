package dev.sieve.bench.peers;

import static java.util.Objects.requireNonNull;

import dev.sieve.bench.Texts;
import dev.sieve.bench.process.Programs;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Two nights of a database and a table. The second has 1% of the rows changed in place, and 100 lines inserted. */
final class NightData {
    private static final int CHANGED_ONE_IN = 100;
    private static final int INSERTED_LINES = 100;
    private static final int LINE_BYTES = 65;

    private NightData() {}

    /** Fills two folders, and returns the bytes in the second. The database gets 15 parts in 28 of the size. */
    static long write(Path first, Path second, int megabytes, int rowBytes) throws IOException {
        long bytes = (long) megabytes * Texts.MEGABYTE;
        writeDatabase(
                requireNonNull(first.getParent()),
                first.resolve("shop.db"),
                second.resolve("shop.db"),
                bytes * 15 / 28,
                rowBytes);
        writeTable(first.resolve("orders.csv"), second.resolve("orders.csv"), bytes * 13 / 28 / LINE_BYTES);
        long total = 0;
        for (String name : List.of("shop.db", "orders.csv")) {
            Files.setLastModifiedTime(first.resolve(name), FileTime.fromMillis(0));
            total += Files.size(second.resolve(name));
        }
        return total;
    }

    private static void writeDatabase(Path logs, Path first, Path second, long bytes, int rowBytes) throws IOException {
        // SQLite's own random numbers have no seed, so the values and the choice of rows come from hashes.
        String value = "substr("
                + String.join(
                        " || ",
                        IntStream.rangeClosed(0, rowBytes / 128)
                                .mapToObj(part -> "hex(sha3(id || ' %1$s " + part + "', 512))")
                                .toList())
                + ", 1, " + rowBytes + ")";
        sqlite(
                logs,
                first,
                "CREATE TABLE t(id INTEGER PRIMARY KEY, v TEXT); WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT"
                        + " id + 1 FROM n LIMIT " + bytes / (rowBytes + 20) + ") INSERT INTO t SELECT id, "
                        + value.formatted("old") + " FROM n;");
        Files.copy(first, second);
        sqlite(
                logs,
                second,
                "UPDATE t SET v = " + value.formatted("new") + " WHERE id IN (SELECT id FROM t ORDER BY sha3(id)"
                        + " LIMIT (SELECT count(*) / " + CHANGED_ONE_IN + " FROM t));");
    }

    private static void sqlite(Path logs, Path database, String statements) throws IOException {
        Programs.run(List.of("sqlite3", "-init", "/dev/null", database.toString(), statements), logs);
    }

    private static void writeTable(Path first, Path second, long lines) throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        Set<Long> places = random.longs(INSERTED_LINES, 0, lines).boxed().collect(Collectors.toSet());
        try (Writer before = Files.newBufferedWriter(first);
                Writer after = Files.newBufferedWriter(second)) {
            for (long number = 0; number < lines; number++) {
                String line = line(number, random);
                before.write(line);
                after.write(places.contains(number) ? line(lines + number, random) + line : line);
            }
        }
    }

    private static String line(long number, SplittableRandom random) {
        return number + ",customer-" + random.nextInt(100_000) + ","
                + LocalDate.ofEpochDay(19_000 + random.nextInt(999)) + "," + Long.toHexString(random.nextLong()) + ","
                + random.nextInt(99_999) + ".00,paid\n";
    }
}
