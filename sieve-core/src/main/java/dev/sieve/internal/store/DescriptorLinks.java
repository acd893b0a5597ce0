package dev.sieve.internal.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The links through which Linux names open files, such as the /dev/fd/63 that a shell makes of {@code <(command)}. */
public final class DescriptorLinks {
    private DescriptorLinks() {}

    /** Says whether a link is in a process's folder of descriptors. */
    public static boolean isOne(Path link) throws IOException {
        Path folder = folderOf(link);
        return folder.startsWith("/proc") && folder.endsWith("fd");
    }

    /** Says whether a link is one, or is a name that the system gives one, such as /dev/stdin. */
    public static boolean standsForOne(Path link) throws IOException {
        return isOne(link)
                || (folderOf(link).equals(Path.of("/dev")) && isOne(link.resolveSibling(Files.readSymbolicLink(link))));
    }

    private static Path folderOf(Path link) throws IOException {
        return link.toAbsolutePath().resolveSibling("").toRealPath();
    }
}
