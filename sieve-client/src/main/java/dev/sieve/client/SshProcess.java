package dev.sieve.client;

import dev.sieve.SieveException;
import dev.sieve.internal.os.Workers;
import dev.sieve.internal.text.RawText;
import dev.sieve.internal.transport.Pipe;
import dev.sieve.internal.transport.Streams;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.ReadableByteChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One running ssh: its pipe, and the last lines of its standard error. Any thread may use it. */
final class SshProcess {
    /** The status of one that has not ended. */
    static final int RUNNING = -1;

    private static final int KEPT_LINES = 32;
    private static final int MAX_LINE_BYTES = 1024;

    /** A child in the background, such as a ProxyCommand's, may hold standard error open for ever. */
    private static final Duration LAST_WORDS_TIME = Duration.ofMillis(500);

    /** How it ended, and the last lines that it and the far end wrote. */
    record Ending(int status, List<String> lines) {
        String lastLine() {
            return lines.isEmpty() ? "" : lines.get(lines.size() - 1);
        }
    }

    final Pipe pipe;
    private final Process process;
    private final ReadableByteChannel output;
    private final Thread listener;

    /** Null for the one login that may ask the user. */
    private final @Nullable SshAskpass askpass;

    /** Guarded by this. */
    private final Deque<String> lines = new ArrayDeque<>();

    SshProcess(SshLogin login, SshLogin.Use use) throws SieveException {
        ProcessBuilder command = login.command(use);
        askpass = use == SshLogin.Use.FIRST ? null : new SshAskpass();
        if (askpass != null) command.environment().putAll(askpass.variables());
        try {
            process = command.start();
        } catch (IOException e) {
            endLogin();
            throw SshFailures.notStarted(login, e);
        }
        output = Streams.reading(process.getInputStream());
        pipe = new Pipe(output, Streams.writing(process.getOutputStream()));
        // Further connections would only repeat the banner, and their refusal is no error.
        Consumer<String> messages = use == SshLogin.Use.JOIN ? line -> {} : login.messages();
        listener = Workers.once("sieve-ssh-messages", () -> listen(messages));
    }

    byte[] readGreeting() throws IOException {
        byte[] greeting = Pipe.readGreeting(output);
        endLogin();
        return greeting;
    }

    private void endLogin() {
        if (askpass != null) askpass.close();
    }

    /** Each line is passed on at once, since it may ask the user to touch a token or to open a page. */
    private void listen(Consumer<String> messages) {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        try (InputStream errors = process.getErrorStream()) {
            for (int next = errors.read(); next >= 0; next = errors.read()) {
                if (next == '\n') hear(line, messages);
                else if (line.size() < MAX_LINE_BYTES) line.write(next);
            }
        } catch (IOException e) {
            // The stream went with the process.
        }
        hear(line, messages);
    }

    private void hear(ByteArrayOutputStream bytes, Consumer<String> messages) {
        String line = RawText.decode(bytes.toByteArray()).stripTrailing();
        bytes.reset();
        if (line.isEmpty()) return;
        synchronized (this) {
            if (lines.size() == KEPT_LINES) lines.remove();
            lines.add(line);
        }
        messages.accept(line);
    }

    /** Waits a moment for it to end, as it does just after its output has. */
    Ending ending() {
        boolean ended = awaitExit(LAST_WORDS_TIME);
        try {
            if (ended) listener.join(LAST_WORDS_TIME.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        synchronized (this) {
            return new Ending(ended ? process.exitValue() : RUNNING, List.copyOf(lines));
        }
    }

    /** Gives it this long to end by itself, and then ends it and whatever it has started. */
    void stop(Duration grace) {
        if (!awaitExit(grace)) destroy();
        endLogin();
    }

    private void destroy() {
        List<ProcessHandle> descendants = process.descendants().toList();
        // Asked politely, ssh gives the terminal back as it found it.
        process.toHandle().destroy();
        descendants.forEach(ProcessHandle::destroy);
        if (!awaitExit(LAST_WORDS_TIME)) process.toHandle().destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
        awaitExit(LAST_WORDS_TIME);
    }

    private boolean awaitExit(Duration limit) {
        try {
            return process.waitFor(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
