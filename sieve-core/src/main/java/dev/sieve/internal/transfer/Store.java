package dev.sieve.internal.transfer;

import dev.sieve.FileResult;
import dev.sieve.internal.protocol.Answers;
import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Verdict;
import dev.sieve.internal.text.Causes;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * Where a receiver's entries go, for the length of one request. An entry appears under its name whole or not at all.
 * A {@link SieveException} from any method ends the request; any other IOException fails only the entry.
 */
public interface Store {
    /** Either a {@link Settled} or an {@link Incoming}. */
    sealed interface Admission permits Settled, Incoming {}

    /** Nothing needs to be sent. */
    record Settled(Verdict verdict) implements Admission {}

    /** An entry that the store wants. It ends with {@link #publish} or {@link #abandon}. */
    non-sealed interface Incoming extends Admission {
        /** Describes what is held from an earlier attempt. */
        default Answers.Wanted held() throws IOException {
            return Answers.Wanted.WHOLE;
        }

        /** Content starts, or starts again, after the first {@code keptBytes} of what is held. */
        default void begin(long keptBytes) throws IOException {}

        /** Positions only rise; what they pass over is a hole. */
        default void write(long position, ByteBuffer[] content) throws IOException {}

        /** There is no more content. The store may start on making it durable. */
        void end(long size, Attributes attributes) throws IOException;

        /** Puts the entry under its name. It counts as stored after the next {@link #sync}. */
        Verdict publish() throws IOException;

        /** Gives the entry up, keeping what a later attempt could use if {@code resumable}. */
        default void abandon(boolean resumable) {}
    }

    /** Decides on an entry, whose name is not yet checked. */
    Admission admit(Entry entry) throws IOException;

    /** Returns the name by which the receiver's listener hears of an entry. */
    default String reportedName(Entry entry) {
        return entry.name();
    }

    /** Makes the names that were published durable. */
    default void sync() throws IOException {}

    /** Puts a failure of this store into words. */
    default Verdict explain(IOException failure) {
        return new Verdict(FileResult.Outcome.UNSTORABLE, Causes.of(failure));
    }
}
