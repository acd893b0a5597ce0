package dev.sieve.internal.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.sieve.internal.mark.DocumentChangedException;
import dev.sieve.internal.os.Libc;
import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.store.RawPaths;
import dev.sieve.internal.text.RawText;
import dev.sieve.internal.transfer.Source;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A regular file, open for reading, with the length that it had then. A log that grows is read up to there. */
final class DiskFile implements Source.OpenFile {
    /** A write within one tick of the clock that stamps files leaves the times as they were. */
    private static final Duration FINE_TICK = Duration.ofMillis(20);

    private static final Duration COARSE_TICK = Duration.ofSeconds(2);

    private final Path path;
    private final Stat opened;
    private final boolean justWritten;
    private final FileChannel channel;
    private Libc.@Nullable HoleFinder holes;
    private boolean askedForHoles;

    @SuppressWarnings("JavaInstantGetSecondsGetNano") // Whole seconds are the sign of a coarse clock.
    DiskFile(Path path) throws IOException {
        this.path = path;
        Instant now = Instant.now();
        opened = Stat.of(path);
        if (!opened.isRegular()) throw new FileSystemException(null, null, "it is no longer a regular file");
        Duration tick = opened.changed().getNano() == 0 ? COARSE_TICK : FINE_TICK;
        justWritten = opened.changed().plus(tick).isAfter(now);
        channel = FileChannel.open(path, StandardOpenOption.READ, NOFOLLOW_LINKS);
    }

    Stat stat() {
        return opened;
    }

    @Override
    public String name() {
        return String.valueOf(path.getFileName());
    }

    @Override
    public long size() {
        return opened.size();
    }

    @Override
    public Attributes attributes() {
        return opened.attributes();
    }

    @Override
    public void read(long position, ByteBuffer into) throws IOException {
        long origin = position - into.position();
        while (into.hasRemaining()) {
            if (channel.read(into, origin + into.position()) < 0) throw new DocumentChangedException();
        }
    }

    @Override
    public long nextData(long position) {
        if (!askedForHoles) holes = Libc.HoleFinder.open(RawText.encode(RawPaths.text(path)));
        askedForHoles = true;
        return holes == null ? position : Math.min(size(), holes.nextData(position));
    }

    @Override
    public long nextHole(long position) {
        long hole = holes == null ? size() : holes.nextHole(position);
        // A hole that was punched this instant must not stop us from moving on.
        return hole <= position ? size() : Math.min(size(), hole);
    }

    @Override
    public boolean untouched() throws IOException {
        Stat now = Stat.of(path);
        if (!now.isSameFile(opened) || now.size() < size()) throw new DocumentChangedException();
        return !justWritten && now.isSameState(opened);
    }

    @Override
    public void close() throws IOException {
        if (holes != null) holes.close();
        holes = null;
        channel.close();
    }
}
