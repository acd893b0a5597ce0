package dev.sieve.client;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the ssh that reaches a jump host from asking the user anything. That ssh gets none of our options, but it does
 * get the environment, which can name a program to ask instead. If that program only failed, ssh would try empty
 * passwords, and a few of those lock an account or ban an address. So the program ends the ssh that runs it.
 *
 * <p>The program is a temporary file that lasts for one login, so that nobody can take its name after a cleaner of
 * temporary files has removed it.
 */
final class SshAskpass implements AutoCloseable {
    /** What the program writes to standard error. */
    static final String REFUSAL = "a jump host wants a password or a passphrase";

    private final @Nullable Path script = write();

    private static @Nullable Path write() {
        try {
            Path file = Files.createTempFile(
                    "sieve-askpass",
                    "",
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            return Files.writeString(file, "#!/bin/sh\necho " + REFUSAL + " >&2\nkill -KILL $PPID\nexit 1\n");
        } catch (IOException | UnsupportedOperationException e) {
            return null;
        }
    }

    /** Where no script could be written, a program that fails still keeps ssh from asking. */
    Map<String, String> variables() {
        return Map.of("SSH_ASKPASS", script == null ? "false" : script.toString(), "SSH_ASKPASS_REQUIRE", "force");
    }

    @Override
    public void close() {
        try {
            if (script != null) Files.deleteIfExists(script);
        } catch (IOException e) {
            // What is left is tiny, and holds nothing of the user's.
        }
    }
}
