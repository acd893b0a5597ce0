package dev.sieve.backup;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sieve.cli.Cli;
import dev.sieve.rig.Finished;
import dev.sieve.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A key, a tree of awkward files, and commands whose exit codes are checked. */
final class Backups {
    static final String SECRET = "the merger closes on Friday";

    final Path key;
    final String recipient;
    int port;

    private final Rig rig;

    Backups(Rig rig) {
        this.rig = rig;
        key = rig.root().resolve("backup.key");
        recipient = local(0, "vault", "keygen", "-o", key).out().strip();
    }

    void plantTree() throws IOException {
        rig.write("a.txt", SECRET);
        rig.write("a.txt.age", "only its name is that of an encrypted file");
        rig.write("empty", "");
        rig.write("sub/é b+c.log", SECRET.repeat(9000));
        for (int size : new int[] {65535, 65536, 65537, 131072, 262144 - 200})
            rig.write("sub/deep/" + size, Rig.randomBytes(size, size));
        Files.setPosixFilePermissions(rig.source().resolve("a.txt"), PosixFilePermissions.fromString("rwxr-----"));
        Files.setLastModifiedTime(
                rig.source().resolve("a.txt"), FileTime.from(Instant.parse("2001-02-03T04:05:06.7Z")));
    }

    String at(String path) {
        return "sieve://127.0.0.1:" + port + "/" + path;
    }

    Finished local(int code, Object... arguments) {
        Finished command = Cli.run(rig, arguments);
        assertThat(command.exitCode()).as("%s", command).isEqualTo(code);
        return command;
    }

    Finished remote(int code, String command, Object... arguments) {
        return local(
                code,
                Stream.concat(Stream.of(command, "--keys", rig.keystore("client")), Stream.of(arguments))
                        .toArray());
    }

    /** Describes each file and link under a folder, and each folder if asked. */
    static Map<String, String> describe(Path top, boolean folders) throws IOException {
        Map<String, String> found = new TreeMap<>();
        try (Stream<Path> all = Files.walk(top)) {
            for (Path path : all.skip(1).toList()) {
                if (Files.isSymbolicLink(path)) {
                    found.put(top.relativize(path).toString(), "-> " + Files.readSymbolicLink(path));
                } else if (folders || !Files.isDirectory(path)) {
                    found.put(
                            top.relativize(path).toString(),
                            PosixFilePermissions.toString(Files.getPosixFilePermissions(path)) + " "
                                    + Files.getLastModifiedTime(path, NOFOLLOW_LINKS) + " "
                                    + (Files.isDirectory(path) ? 0 : Arrays.hashCode(Files.readAllBytes(path))));
                }
            }
        }
        return found;
    }

    /** Flips one bit, and keeps the size and the time. */
    static void flip(Path file, int position) throws IOException {
        FileTime time = Files.getLastModifiedTime(file);
        byte[] content = Files.readAllBytes(file);
        content[position] ^= 1;
        Files.setLastModifiedTime(Files.write(file, content), time);
    }
}
