package dev.sieve.internal.transfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sieve.SieveException;
import dev.sieve.TransferListener;
import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.protocol.Verdict;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/** Keeps files in memory, and counts one as stored only after a sync. */
final class MemoryStore implements Store {
    final Map<String, String> stored = new HashMap<>();
    final Map<String, Boolean> resumable = new HashMap<>();
    private final Map<String, String> published = new HashMap<>();

    @Override
    public Admission admit(Entry entry) {
        StringBuilder text = new StringBuilder();
        return new Incoming() {
            @Override
            public void begin(long keptBytes) {
                text.setLength(0);
            }

            @Override
            public void write(long position, ByteBuffer[] content) throws IOException {
                if (entry.name().equals("unstorable")) throw new IOException("no room");
                for (ByteBuffer part : content) text.append(ISO_8859_1.decode(part));
            }

            @Override
            public void end(long size, Attributes attributes) {}

            @Override
            public Verdict publish() {
                published.put(entry.name(), text.toString());
                return Verdict.STORED;
            }

            @Override
            public void abandon(boolean keep) {
                resumable.put(entry.name(), keep);
            }
        };
    }

    @Override
    public void sync() {
        stored.putAll(published);
    }

    /** Receives a batch, and returns what is then stored. */
    Map<String, String> receive(Link link) throws SieveException {
        new Receiver(link, this, TransferListener.NONE, new Meter()).run();
        return stored;
    }
}
