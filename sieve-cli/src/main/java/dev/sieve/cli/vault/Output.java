package dev.sieve.cli.vault;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.sieve.SieveException;
import dev.sieve.cli.options.Usage;
import dev.sieve.cli.output.Terminal;
import dev.sieve.cli.process.Interruption;
import dev.sieve.internal.store.AtomicFile;
import dev.sieve.internal.text.Causes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where {@code -o} leads: a file that appears only on {@link #commit}, or else a pipe, a device or standard output. */
public final class Output implements WritableByteChannel {
    private static final int MAX_LINKS = 40;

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
    public static Output open(Terminal terminal, @Nullable String name, boolean plaintext, List<Path> needed)
            throws SieveException {
        if (name == null || name.equals("-") || name.equals("/dev/stdout")) {
            if (name == null && !plaintext && terminal.outIsTerminal()) {
                throw Usage.error("encrypted bytes would garble the terminal; give -o FILE, or redirect the output");
            }
            return new Output("standard output", Channels.newChannel(terminal.rawOut()), false);
        }
        Path path = Path.of(name);
        if (name.isEmpty() || name.endsWith("/") || Files.isDirectory(path)) {
            throw Usage.error("-o '" + name + "' is a folder; name a file");
        }
        try {
            if (Files.exists(path) && !Files.isRegularFile(path)) {
                return new Output(name, FileChannel.open(path, StandardOpenOption.WRITE), true);
            }
            for (Path each : needed) {
                if (Files.exists(path) && Files.exists(each) && Files.isSameFile(path, each)) {
                    throw Usage.error("-o " + name + " would replace a file that this command reads; choose another");
                }
            }
            return new Output(name, openFile(path, plaintext), true);
        } catch (IOException e) {
            throw cannotWrite(name, e);
        }
    }

    /** As with the shell's {@code >}, a link stays a link. */
    private static WritableByteChannel openFile(Path path, boolean plaintext) throws IOException {
        Path target = path;
        for (int links = 0; Files.isSymbolicLink(target); links++) {
            if (links == MAX_LINKS) throw new IOException("its links form a loop");
            Path folder = target.toAbsolutePath().resolveSibling("").toRealPath();
            if (folder.startsWith("/proc") && folder.endsWith("fd")) return openDescriptor(target);
            target = target.resolveSibling(Files.readSymbolicLink(target));
        }
        return new AtomicFile(target, plaintext);
    }

    /** The file behind /dev/fd/N is never replaced: it may be a log opened with {@code >>}, or one of the JVM's own. */
    private static WritableByteChannel openDescriptor(Path link) throws IOException {
        if (!Files.getPosixFilePermissions(link, NOFOLLOW_LINKS).contains(PosixFilePermission.OWNER_WRITE)) {
            throw new IOException("it is not open for writing");
        }
        return FileChannel.open(link, StandardOpenOption.APPEND);
    }

    public static SieveException cannotWrite(String name, IOException failure) {
        if (failure instanceof SieveException known) return known;
        return new SieveException(
                SieveException.Kind.STORAGE,
                "cannot write " + name + ": " + Causes.of(failure) + "; check that place, or choose another",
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

    public void commit() throws SieveException {
        try {
            if (channel instanceof AtomicFile file) file.publish(true);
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
