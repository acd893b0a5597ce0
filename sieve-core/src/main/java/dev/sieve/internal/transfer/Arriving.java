package dev.sieve.internal.transfer;

import dev.sieve.internal.protocol.Block;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Protocol;
import java.io.IOException;
import java.nio.ByteBuffer;

/** An entry that the receiver has asked for. It holds the sender to the order of the steps. */
final class Arriving extends Tracked {
    private enum State {
        WANTED,
        OPEN,
        ENDED
    }

    final Store.Incoming incoming;

    /** Whether the store gave it up. Its content keeps coming until the sender has heard. */
    boolean failed;

    private State state = State.WANTED;
    private long heldBytes;

    Arriving(long id, Entry entry, Store.Incoming incoming, long heldBytes) {
        super(id, entry);
        this.incoming = incoming;
        this.heldBytes = heldBytes;
    }

    boolean isOpen() {
        return state == State.OPEN;
    }

    boolean hasBegun() {
        return state != State.WANTED;
    }

    void begin(Block.Begin step) throws IOException {
        if (!entry.hasContent() || step.keptBytes() > heldBytes) throw Faults.violation("an entry cannot begin there");
        state = State.OPEN;
        heldBytes = 0;
        restartAt(step.keptBytes());
        if (!failed) incoming.begin(step.keptBytes());
    }

    void write(Block.Content step, BlockReader block) throws IOException {
        if (!isOpen()) throw Faults.violation("content of an entry that has not begun");
        position += step.holeBytes();
        if (position > Protocol.MAX_FILE_BYTES) throw Faults.violation("a file is too long");
        long start = position;
        ByteBuffer[] content = block.integrate(step, this);
        if (!failed && content.length > 0) incoming.write(start, content);
    }

    void end(Block.End step) throws IOException {
        if (isOpen() != entry.hasContent() || step.size() != position) {
            throw Faults.violation("an entry ends that is not complete");
        }
        state = State.ENDED;
        if (!failed) incoming.end(step.size(), step.attributes());
    }
}
