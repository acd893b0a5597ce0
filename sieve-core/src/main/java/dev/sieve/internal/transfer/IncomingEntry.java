package dev.sieve.internal.transfer;

import static java.util.Objects.requireNonNull;

import dev.sieve.SieveException;
import dev.sieve.internal.protocol.Answers;
import dev.sieve.internal.protocol.Block;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.protocol.Verdict;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.Upload;
import org.jspecify.annotations.Nullable;

/** An entry that has been offered to the receiver. It holds the sender to the order of the steps. */
final class IncomingEntry extends TrackedEntry {
    private enum State {
        OFFERED,
        WANTED,
        OPEN,
        /** Open, with content that is not yet checked. */
        PATCHING,
        /** Open, and can only end or start again. */
        CHECKED,
        ENDED
    }

    // Set by the worker that compares the offer, before the coordinator answers it.
    Answers.@Nullable Answer answer;
    String place = "";
    boolean compared;

    /** The entry as it is to be stored, which differs from the offer only if it is a disarmed link. */
    Entry toStore;

    /** An earlier version, here or in a snapshot, to which the sender may send changes. */
    Backend.@Nullable Place oldCopy;

    /** It is made when the sender first speaks of a delta. */
    volatile @Nullable Patch patch;

    /** Whether the writer has found a delta's digest wrong, so that the file must start again. */
    boolean failedCheck;

    /** Whether it is a folder that the backend cannot keep, because nothing has been offered inside it. */
    volatile boolean emptyFolder;

    /** Null until the entry is wanted, and again once it is committed or given up. One worker at a time uses it. */
    @Nullable
    Upload upload;

    /** A worker's last word on an entry that was wanted. Content keeps coming until the sender has heard of a failure. */
    volatile @Nullable Verdict verdict;

    // In an inspected session, the writer sets the number of its view and, at the end, the digest.
    volatile long document;
    volatile String clearSha256 = "";

    // The rest is the coordinator's.
    boolean reported;
    private State state = State.OFFERED;
    private long heldBytes;
    private boolean mayPatch;

    IncomingEntry(long id, Entry entry) {
        super(id, entry);
        toStore = entry;
    }

    void want(Answers.Wanted wanted) {
        state = State.WANTED;
        heldBytes = wanted.heldBytes();
        mayPatch = wanted.hasOldCopy();
    }

    Patch patchFrom(OldCopies oldCopies) throws SieveException {
        if (!mayPatch) throw Faults.violation("a delta for an entry that has no old copy");
        Patch made = patch == null ? oldCopies.newPatch() : requireNonNull(patch);
        patch = made;
        return made;
    }

    boolean awaitsAnswer() {
        return state == State.OFFERED;
    }

    boolean isOpen() {
        return state == State.OPEN || state == State.PATCHING || state == State.CHECKED;
    }

    boolean hasEnded() {
        return state == State.ENDED;
    }

    boolean hasBegun() {
        return bringsContent() && (isOpen() || hasEnded());
    }

    /** Checks a step against those before it, and counts its content. */
    void follow(Block.Step step) throws SieveException {
        if (step instanceof Block.Begin begin) {
            if (!bringsContent() || begin.keptBytes() > heldBytes)
                throw Faults.violation("an entry cannot begin there");
            state = State.OPEN;
            heldBytes = 0;
            position = begin.keptBytes();
        } else if (step instanceof Block.Content content) {
            if (!isOpen() || state == State.CHECKED) throw Faults.violation("content of an entry that has not begun");
            position += content.holeBytes();
            if (position > Protocol.MAX_FILE_BYTES) throw Faults.violation("a file is too long");
            for (int piece : content.pieces()) count(Lane.isSecure(Block.laneOf(piece)), Block.lengthOf(piece));
        } else if (step instanceof Block.StartDelta) {
            require(State.OPEN);
            state = State.PATCHING;
        } else if (step instanceof Block.Copy copy) {
            require(State.PATCHING);
            position += copy.holeBytes() + copy.bytes();
            if (position > Protocol.MAX_FILE_BYTES) throw Faults.violation("a file is too long");
        } else if (step instanceof Block.Check) {
            require(State.PATCHING);
            state = State.CHECKED;
        } else {
            if (step instanceof Block.End end
                    && (state == State.PATCHING || isOpen() != bringsContent() || end.size() != position)) {
                throw Faults.violation("an entry ends that is not complete");
            }
            // Only the listener's hearing of a cancelled file depends on whether it had begun.
            reported |= step instanceof Block.Cancel && !isOpen();
            state = State.ENDED;
        }
    }

    private void require(State expected) throws SieveException {
        if (state != expected) throw Faults.violation("a step of a delta is out of order");
    }

    /** Runs on a worker. */
    void abandon(boolean keepPartial) {
        Upload abandoned = upload;
        upload = null;
        if (abandoned != null) abandoned.abandon(keepPartial);
        Patch unfinished = patch;
        if (unfinished != null) unfinished.close();
    }
}
