package dev.sieve.vault.internal.store;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.transfer.Source;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import org.jspecify.annotations.Nullable;

/** A file in GridFS that a client is getting. */
record GridDownload(GridItem item, String name, Link link) implements Source.Item {
    /** Nothing says who may read it, so only its owner may. */
    private static final int MODE = 0600;

    @Override
    public Entry entry() {
        return new Entry(Entry.Kind.FILE, name, item.size(), new Attributes(MODE, item.modified()), "");
    }

    @Override
    public Source.OpenFile open() {
        return new Content();
    }

    @Override
    public void remove() throws IOException {
        throw new IOException("a get removes nothing");
    }

    private final class Content implements Source.OpenFile {
        /** Reads mostly follow each other, and then share their queries. */
        private @Nullable ReadableByteChannel rest;

        private long restPosition;

        @Override
        public long size() {
            return item.size();
        }

        @Override
        public synchronized void read(long position, ByteBuffer into) throws IOException {
            ReadableByteChannel reading =
                    rest == null || position != restPosition ? item.read(position, size() - position) : rest;
            rest = null;
            restPosition = position + into.remaining();
            try {
                while (into.hasRemaining()) {
                    if (reading.read(into) < 0) throw new IOException("it is shorter than was asked for");
                }
            } catch (SieveException lost) {
                link.cancel(lost);
                throw lost;
            }
            rest = reading;
        }

        @Override
        public Attributes attributes() {
            return entry().attributes();
        }

        @Override
        public boolean untouched() {
            return true;
        }

        @Override
        public synchronized void close() {
            rest = null;
        }
    }
}
