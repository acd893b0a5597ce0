package dev.sieve.cli.process;

import dev.sieve.internal.os.Programs;
import dev.sieve.internal.text.Causes;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a program writes. It reaches its end only if the program exits with 0, so the output of a failed one is never
 * stored. The program starts at the first read: not in a dry run, and not while the server is out of reach.
 */
public final class CommandOutput implements ReadableByteChannel {
    private static final String NOTHING_STORED = ", so nothing is stored";

    private final List<String> command;
    private final byte[] buffer = new byte[64 * 1024];

    // Guarded by this.
    private @Nullable Process process;
    private boolean closed;

    /** Takes the program and its arguments. No shell is involved. */
    public CommandOutput(List<String> command) {
        this.command = List.copyOf(command);
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        Process running = started();
        int bytes = running.getInputStream().read(buffer, 0, Math.min(buffer.length, into.remaining()));
        if (bytes >= 0) {
            into.put(buffer, 0, bytes);
            return bytes;
        }
        try {
            int status = running.waitFor();
            if (status != 0) throw new IOException(program() + " exited with " + status + NOTHING_STORED);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
        if (!isOpen()) throw stopped();
        return -1;
    }

    private synchronized Process started() throws IOException {
        if (closed) throw stopped();
        if (process != null) return process;
        try {
            process = Programs.builder(command, Map.of())
                    .redirectInput(ProcessBuilder.Redirect.INHERIT)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            return process;
        } catch (IOException e) {
            String cause = Causes.of(e.getCause() == null ? e : e.getCause());
            throw new IOException(
                    program() + " cannot be run (" + cause + ")" + NOTHING_STORED + "; check its name", e);
        }
    }

    private IOException stopped() {
        return new IOException(program() + " was stopped" + NOTHING_STORED);
    }

    private String program() {
        return "the program " + command.get(0);
    }

    @Override
    public synchronized boolean isOpen() {
        return !closed;
    }

    /** Kills the program if it still runs. */
    @Override
    public synchronized void close() {
        closed = true;
        if (process != null) Programs.kill(process);
    }
}
