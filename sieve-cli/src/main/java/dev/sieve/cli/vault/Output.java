package dev.sieve.cli.vault;

import dev.sieve.SieveException;
import dev.sieve.cli.options.Usage;
import dev.sieve.cli.output.Terminal;
import dev.sieve.cli.process.Interruption;
import dev.sieve.internal.text.Causes;
import dev.sieve.vault.internal.file.OutputFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where {@code -o} leads: a file that appears only on {@link #commit}, or else a pipe, a device or standard output. */
final class Output implements WritableByteChannel {
    private final String name;
    private final WritableByteChannel channel;
    private final boolean owned;
    private final Interruption onSignal = new Interruption(this::giveUp);

    private Output(String name, WritableByteChannel channel, boolean owned) {
        this.owned = owned;
        this.name = name;
        this.channel = channel;
    }

    /**
     * Opens it, or says why not.
     *
     * @param name is null or {@code -} for standard output
     * @param plaintext whether a new file is for its owner alone
     * @param needed the files that the command reads, which it must not replace
     */
    static Output open(Terminal terminal, @Nullable String name, boolean plaintext, List<Path> needed)
            throws SieveException {
        if (name == null || name.equals("-") || name.equals("/dev/stdout")) {
            if (name == null && !plaintext && terminal.outIsTerminal()) {
                throw Usage.error("encrypted bytes would garble the terminal; give -o FILE, or redirect the output");
            }
            try {
                if (OutputFiles.isAny(Path.of("/dev/stdout"), needed)) {
                    throw Usage.error("standard output is a file that this command reads; redirect it to another");
                }
            } catch (IOException e) {
                throw cannotWrite("standard output", e);
            }
            return new Output("standard output", Channels.newChannel(terminal.rawOut()), false);
        }
        Path path = Path.of(name);
        if (name.isEmpty() || name.endsWith("/") || Files.isDirectory(path)) {
            throw Usage.error("-o '" + name + "' is a folder; name a file");
        }
        Output out = null;
        try {
            if (!OutputFiles.isAny(path, needed)) out = new Output(name, OutputFiles.open(path, plaintext), true);
            if (out != null && !OutputFiles.replacesAny(out.channel, needed)) return out;
            throw Usage.error("-o " + name + " would replace a file that this command reads; choose another");
        } catch (IOException e) {
            if (out != null) out.close();
            throw cannotWrite(name, e);
        }
    }

    static SieveException cannotWrite(String name, IOException failure) {
        if (failure instanceof SieveException known) return known;
        return new SieveException(
                SieveException.Kind.STORAGE,
                "cannot write " + name + ": " + Causes.of(failure) + "; check that path, or choose another",
                failure);
    }

    @Override
    public int write(ByteBuffer content) throws SieveException {
        try {
            return channel.write(content);
        } catch (IOException e) {
            throw cannotWrite(name, e);
        }
    }

    void commit() throws SieveException {
        try {
            OutputFiles.commit(channel);
        } catch (IOException e) {
            throw cannotWrite(name, e);
        }
    }

    @Override
    public boolean isOpen() {
        return channel.isOpen();
    }

    private void giveUp() {
        try {
            if (owned) channel.close();
        } catch (IOException e) {
            // What mattered was committed, or has failed already.
        }
    }

    @Override
    public void close() {
        giveUp();
        onSignal.close();
    }
}
