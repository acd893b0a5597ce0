package dev.sieve.bench.edge;

import dev.sieve.http.internal.server.Reply;
import dev.sieve.http.internal.server.Site;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.OpenFile;
import dev.sieve.internal.store.RangeReader;
import dev.sieve.vault.internal.age.Input;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ReadableByteChannel;
import java.util.concurrent.Semaphore;

/** A form whose edge changes every byte that it sends. One piece runs on each core, as in the paper's server. */
abstract class Rewriting implements Form {
    /** The edge's work on one response. */
    interface Pass extends Closeable {
        /** Changes the whole blocks of a direct buffer in place. */
        void apply(ByteBuffer blocks) throws IOException;

        @Override
        default void close() {}
    }

    /** A multiple of every block size. It stays in a core's cache, and is soon over when the work is to end. */
    private static final int STRIDE_BYTES = 16 << 10;

    private static final int CORES = Runtime.getRuntime().availableProcessors();

    private final Semaphore cores = new Semaphore(CORES, true);
    private volatile Object generation = new Object();

    abstract Pass newPass() throws IOException;

    @Override
    public final Site site(Backend store) {
        return request -> Reply.whole(new Rewritten(Form.file(store, request), newPass()));
    }

    @Override
    public final void settle() {
        generation = new Object();
        cores.acquireUninterruptibly(CORES);
        cores.release(CORES);
    }

    /** The server reads it once, from its start, in pieces that are whole blocks. */
    private final class Rewritten implements RangeReader, ReadableByteChannel {
        private final Object born = generation;
        private final OpenFile file;
        private final ReadableByteChannel stored;
        private final Pass pass;
        private boolean open = true;

        Rewritten(OpenFile file, Pass pass) throws IOException {
            this.file = file;
            this.pass = pass;
            stored = file.read(0, file.size());
        }

        @Override
        public long size() {
            return file.size();
        }

        @Override
        public ReadableByteChannel read(long position, long length) {
            if (position != 0) throw new IllegalArgumentException("the paper's forms have no ranges");
            return this;
        }

        @Override
        public int read(ByteBuffer into) throws IOException {
            int start = into.position();
            cores.acquireUninterruptibly();
            try {
                Input.readFully(stored, into);
                for (int at = start; at < into.position(); at += STRIDE_BYTES) {
                    if (!born.equals(generation)) throw new ClosedChannelException();
                    pass.apply(into.slice(at, Math.min(STRIDE_BYTES, into.position() - at)));
                }
            } finally {
                cores.release();
            }
            return into.position() == start ? -1 : into.position() - start;
        }

        @Override
        public boolean isOpen() {
            return open;
        }

        @Override
        public void close() throws IOException {
            if (!open) return;
            open = false;
            try (file;
                    stored) {
                pass.close();
            }
        }
    }
}
