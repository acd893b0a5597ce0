package dev.sieve.monitor.internal;

import dev.sieve.internal.os.Sha256;
import dev.sieve.internal.store.OwnerOnly;
import dev.sieve.policy.internal.ViewScanner;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HexFormat;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One view as it arrives: it is digested, checked and written. Its file is named by its session and its number alone,
 * and has a suffix until the view is known to be whole.
 */
final class WatchedDocument {
    private static final int SLICE_BYTES = 32 * 1024;

    private final Monitor monitor;
    private final String session;
    private final long number;
    private final String path;
    private final Sha256 digest = Sha256.fastest();
    private final @Nullable ViewScanner scanner;
    private @Nullable Path file;
    private @Nullable FileChannel out;
    private long bytes;
    private long reservedBytes;
    private boolean hasGap;
    private boolean hasFinding;

    WatchedDocument(Monitor monitor, String session, long number, String path) {
        this.monitor = monitor;
        this.session = session;
        this.number = number;
        this.path = path;
        scanner = monitor.rules == null
                ? null
                : new ViewScanner(monitor.rules, path.substring(path.lastIndexOf('/') + 1), this::onFinding);
        monitor.openDocuments.incrementAndGet();
        try {
            Path folder = monitor.folder.path.resolve(session);
            boolean first = !Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS);
            reserve((first ? 2L : 1L) * ViewFolder.ENTRY_BYTES);
            if (first) Files.createDirectories(folder, OwnerOnly.folder());
            Path unfinished = folder.resolve(number + ".incomplete");
            Files.deleteIfExists(unfinished);
            out = FileChannel.open(
                    unfinished, Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE), OwnerOnly.file());
            file = unfinished;
        } catch (IOException e) {
            giveUpFile(e);
        }
    }

    void add(ByteBuf text) {
        bytes += text.readableBytes();
        try {
            if (out != null) reserve(text.readableBytes());
            for (ByteBuffer rest = text.nioBuffer(); out != null && rest.hasRemaining(); ) out.write(rest);
        } catch (IOException e) {
            giveUpFile(e);
        }
        byte[] slice = new byte[Math.min(SLICE_BYTES, text.readableBytes())];
        while (text.isReadable()) {
            int length = Math.min(slice.length, text.readableBytes());
            text.readBytes(slice, 0, length);
            digest.update(slice, length);
            if (scanner != null) scanner.add(slice, length);
        }
    }

    void onGap() {
        hasGap = true;
    }

    /** See {@link ViewScanner#searchAhead}. */
    void searchAhead(boolean toLastByte) {
        if (scanner != null && bytes > 0) scanner.searchAhead(toLastByte);
    }

    boolean hasFinding() {
        return hasFinding;
    }

    /** Reports it. Unless its own end has come, it is incomplete. */
    void close(boolean ended) {
        if (scanner != null) scanner.end();
        boolean whole = ended && !hasGap;
        try {
            if (out != null) out.close();
            if (file != null && whole)
                file = Files.move(file, file.resolveSibling(Long.toString(number)), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            giveUpFile(e);
        }
        monitor.openDocuments.decrementAndGet();
        String sha256 = whole ? HexFormat.of().formatHex(digest.digest(new byte[0])) : "";
        monitor.listener.onDocument(new MonitorListener.Seen(
                session, number, path, file, bytes, sha256, scanner == null ? "" : scanner.doubt()));
    }

    private void onFinding(String rule, long line) {
        hasFinding = true;
        monitor.listener.onFinding(session, number, line, rule);
    }

    private void reserve(long more) throws IOException {
        monitor.folder.reserve(more);
        reservedBytes += more;
    }

    private void giveUpFile(IOException cause) {
        long freed = reservedBytes - ViewFolder.ENTRY_BYTES;
        try {
            if (out != null) out.close();
            if (file != null) Files.delete(file);
        } catch (IOException staysIncomplete) {
            freed = 0;
        }
        out = null;
        file = null;
        monitor.folder.onLoss(cause, Math.max(0, freed));
    }
}
