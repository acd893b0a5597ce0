package dev.sieve.internal.transfer;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.internal.mark.Document.DocumentChangedException;
import dev.sieve.internal.mark.Marker;
import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Offer;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.store.Cancellation;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.text.RawText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sender's first stage. It walks the source and describes the entries of the next offer, on a worker. */
final class OfferScanner {
    /** Names of three bytes a character, and one more entry of the longest, still fit a message. */
    private static final int NAME_CHARS_PER_OFFER = 64 * 1024;

    /** Here the last entry may bring the largest extras as well. */
    private static final int CHARS_PER_OFFER_WITH_EXTRAS = 20 * 1024;

    /** When offers take reading, the link should not stand idle for long. */
    private static final long READ_BYTES_PER_OFFER = 64 << 20;

    /** The entries to offer, the names that cannot be offered, and those of them that the receiver must hear of. */
    record Batch(List<OutgoingEntry> entries, List<FileResult> unsent, List<String> gaps, boolean last) {}

    private final Source source;
    private final SendOptions options;
    private final Cancellation cancellation;
    private final boolean identifies;
    private long nextId;

    /** With {@code identifies}, the receiver checks that it does not store onto the source. */
    OfferScanner(Source source, SendOptions options, boolean identifies, Cancellation cancellation) {
        this.identifies = identifies;
        this.source = source;
        this.options = options;
        this.cancellation = cancellation;
    }

    Batch scan() throws SieveException {
        List<OutgoingEntry> entries = new ArrayList<>();
        List<FileResult> unsent = new ArrayList<>();
        int nameChars = 0;
        long readBytes = 0;
        source.probes().startOffer();
        while (!source.isOver()
                && entries.size() + unsent.size() < Offer.MAX_ENTRIES
                && nameChars < (source.hasExtras() ? CHARS_PER_OFFER_WITH_EXTRAS : NAME_CHARS_PER_OFFER)
                && readBytes < READ_BYTES_PER_OFFER) {
            cancellation.check();
            SourceItem item = source.step(unsent::add);
            if (item == null) continue;
            try {
                Entry entry = source.complete(item, describe(item));
                if (entry.digest().length > 0) readBytes += entry.size();
                Probes.Probe probe = identifies ? probeFor(item) : null;
                entries.add(new OutgoingEntry(
                        nextId++, entry.with(item.identity(probe == null ? 0 : probe.id)), item, probe));
                nameChars += entry.nameChars();
            } catch (SieveException fatal) {
                throw fatal;
            } catch (IOException e) {
                unsent.add(Source.unreadable(item.entry().name(), e));
            }
        }
        return new Batch(entries, unsent, options.rules().namesGaps() ? gapsOf(unsent) : List.of(), source.isOver());
    }

    private List<String> gapsOf(List<FileResult> unsent) {
        List<String> gaps = new ArrayList<>();
        if (source.isOver() && source.hasMissedContents()) gaps.add("");
        for (FileResult result : unsent) {
            String name = result.path().equals(".") ? "" : result.path();
            while (RawText.encode(name).length > Protocol.MAX_NAME_BYTES) name = Names.parent(name);
            gaps.add(name);
        }
        return gaps;
    }

    /** A probe changes the time of a source folder, so it is used only where a file could be lost or copied for ever. */
    private Probes.@Nullable Probe probeFor(SourceItem item) {
        Probes.Probe probe = item.found.isFolder() && source.mayBeCopy(item)
                ? source.probes().aboveRepeating(item)
                : null;
        return probe == null && options.removeSource() ? source.probes().forRemoval(item) : probe;
    }

    /** Returns the entry that describes what would be delivered. Some options make that read the file. */
    private Entry describe(SourceItem item) throws IOException {
        Entry entry = item.entry();
        // Deleting a source on the word of a size and a time could lose the only copy.
        boolean byContent = options.checksum() || options.removeSource();
        if (entry.kind() != Entry.Kind.FILE || !(byContent || options.marker().rewrites())) return entry;
        Marker marker = options.marker().rewrites() ? options.marker() : Marker.allSecret();
        try (FileDocument content = item.open(cancellation, options.removeSource());
                ChunkCursor all = new ChunkCursor(marker.open(content, Protocol.MAX_BLOCK_BYTES, note -> {}))) {
            // A file that is encrypted anew at each reading matches nothing, and a digest of zeros says so for free.
            boolean unique = content.file().readsOnce();
            byte[] digest = unique ? new byte[Protocol.DIGEST_BYTES] : all.digestUpTo(Long.MAX_VALUE);
            Attributes attributes = item.attributesOfOpen(content.file().info());
            return new Entry(
                    entry.kind(),
                    entry.name(),
                    unique ? content.file().size() : all.digestedBytes(),
                    attributes,
                    "",
                    byContent ? digest : entry.digest());
        } catch (DocumentChangedException e) {
            return entry; // Sending it will tell whether it has come to rest.
        }
    }
}
