package dev.sieve.internal.mark;

import dev.sieve.internal.mark.Chunk.Runs;
import dev.sieve.internal.os.Buffers;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;

/** Turns a document's read buffers, taken in order, into marked chunks. From a fault on, everything is secret. */
final class TagChunker implements TagFinder.Listener {
    private final TagFinder finder;
    private final boolean strip;
    private final Markup markup = Markup.ofDocument();

    // The read buffer in hand. Stripping waits until the scan is over, since it moves the text.
    private long offset;
    private int length;
    private Runs runs = new Runs();
    private Runs tags = new Runs();

    TagChunker(TagMarker marker, Encoding encoding, boolean checked) {
        finder = new TagFinder(marker.tags(), encoding, checked);
        strip = marker.strip();
    }

    Markup markup() {
        return markup;
    }

    /** Marks a read buffer, which is left as it was. */
    void scan(ReadBuffer read) {
        offset = read.offset();
        length = read.length();
        runs = new Runs();
        tags = new Runs();
        int tagRemainder = indexOf(markup.lastTagEnd());
        runs.extendTo(tagRemainder, true);
        tags.extendTo(tagRemainder, true);
        finder.scan(read, markup, this);
        if (markup.fault() != null) runs = Runs.single(true, length);
        else runs.extendTo(length, markup.isInside());
    }

    @Override
    public void onTag(boolean opens, long start, long end) {
        runs.extendTo(indexOf(start), !opens);
        runs.extendTo(indexOf(end), true);
        if (!strip) return;
        tags.extendTo(indexOf(start), false);
        tags.extendTo(indexOf(end), true);
    }

    /** Returns the read buffer that was just scanned as a chunk, which takes over its buffer. */
    Chunk chunk(ReadBuffer read) {
        ByteBuf body = read.buffer().slice(read.from(), length);
        return strip && tags.count() > 0 ? withoutTags(body) : new Chunk(body, 0, runs);
    }

    private Chunk withoutTags(ByteBuf body) {
        tags.extendTo(length, false);
        ByteBuffer bytes = body.nioBuffer();
        Runs kept = new Runs();
        int keptBytes = 0;
        int run = 0;
        for (int i = 0; i < tags.count(); i++) {
            if (tags.isSecret(i)) continue;
            // The text between two tags is all of one kind.
            int start = tags.start(i);
            while (runs.end(run) <= start) run++;
            bytes.put(keptBytes, bytes, start, tags.end(i) - start);
            keptBytes += tags.end(i) - start;
            kept.extendTo(keptBytes, runs.isSecret(run));
        }
        if (keptBytes >= length / 2) return new Chunk(body.slice(0, keptBytes), 0, kept);
        // Many short chunks share a block, and each would hold on to its whole read buffer.
        ByteBuf copy = Buffers.direct(keptBytes).writeBytes(body, 0, keptBytes);
        body.release();
        return new Chunk(copy, 0, kept);
    }

    private int indexOf(long documentOffset) {
        return (int) Math.max(0, Math.min(length, documentOffset - offset));
    }
}
