package dev.sieve.bench.peers;

import dev.sieve.bench.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What is copied, and by whom. */
enum Workload {
    LARGE("a tenth secret"),
    DENSE("a 20-byte secret in every 200 bytes"),
    SMALL("files of 4 KB"),
    UNCHANGED("files that the receiver already has"),
    ONE("one file, cold client");

    /** The name of the file or folder that is copied. */
    static final String NAME = "data";

    private static final int SMALL_FILE_BYTES = 4096;
    private static final int FILES_A_FOLDER = 100;
    private static final double SHARE = 0.1;

    final String description;

    Workload(String description) {
        this.description = description;
    }

    /** rclone pauses between WebDAV requests, so many files would measure only that; a bare socket takes one file. */
    List<Tool> tools() {
        return switch (this) {
            case LARGE ->
                Stream.of(Tool.values())
                        .filter(tool -> tool != Tool.SIEVE_MARKED_128M && tool != Tool.SIEVE_SSH)
                        .toList();
            case DENSE ->
                List.of(Tool.SIEVE_MARKED, Tool.SIEVE_SECURE, Tool.SIEVE_MARKED_BASELINE, Tool.SIEVE_SECURE_BASELINE);
            case UNCHANGED -> List.of(Tool.SIEVE_SECURE, Tool.RSYNC_SSH, Tool.SIEVE_SECURE_BASELINE);
            case SMALL ->
                List.of(
                        Tool.SIEVE_SECURE,
                        Tool.SCP,
                        Tool.RSYNC_SSH,
                        Tool.RSYNC_SSH_FSYNC,
                        Tool.RSYNC_DAEMON,
                        Tool.SIEVE_SECURE_BASELINE);
            case ONE ->
                List.of(
                        Tool.SIEVE_MARKED,
                        Tool.SIEVE_SECURE,
                        Tool.SCP,
                        Tool.RSYNC_SSH,
                        Tool.RCLONE,
                        Tool.SIEVE_MARKED_BASELINE,
                        Tool.SIEVE_SECURE_BASELINE);
        };
    }

    /** Makes the file or folder, and returns the number of bytes in it. */
    long generate(Path source, int megabytes, int files) throws IOException {
        if (this == SMALL || this == UNCHANGED) {
            byte[] text = Texts.prose(SMALL_FILE_BYTES + files);
            for (int i = 0; i < files; i++) {
                Path folder = Files.createDirectories(source.resolve("folder-" + i / FILES_A_FOLDER));
                Files.write(folder.resolve(i + ".txt"), Arrays.copyOfRange(text, i, i + SMALL_FILE_BYTES));
            }
            return (long) files * SMALL_FILE_BYTES;
        }
        byte[] text = this == DENSE ? Texts.dense(Texts.MEGABYTE) : Texts.marked(Texts.MEGABYTE, SHARE);
        Texts.write(source, text, this == ONE ? 1 : megabytes);
        return Files.size(source);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
