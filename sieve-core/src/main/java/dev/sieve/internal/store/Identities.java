package dev.sieve.internal.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Numbers that are equal for one file in every process on a machine, whatever its name or bind mount there. */
public final class Identities {
    private static final long ODD_MULTIPLIER = 0x9e3779b97f4a7c15L;
    private static final long MACHINE = readMachine();

    private Identities() {}

    /** Returns a positive number, or 0 if the file or the machine has no identity. */
    public static long of(@Nullable FileInfo info) {
        if (MACHINE == 0 || info == null || !(info.identity() instanceof Inode inode) || inode.number() == 0) return 0;
        return mix(mix(MACHINE + inode.device()) + inode.number()) >>> 1;
    }

    /** Both ends must compute the same, so the protocol fixes this. */
    static long mix(long value) {
        long spread = (value ^ (value >>> 32)) * ODD_MULTIPLIER;
        return spread ^ (spread >>> 32);
    }

    /** Containers share the boot id with their host, as they share its device numbers. */
    private static long readMachine() {
        try {
            UUID boot = UUID.fromString(Files.readAllLines(Path.of("/proc/sys/kernel/random/boot_id"))
                    .get(0));
            return boot.getMostSignificantBits() ^ boot.getLeastSignificantBits();
        } catch (IOException | RuntimeException notLinux) {
            return 0;
        }
    }
}
