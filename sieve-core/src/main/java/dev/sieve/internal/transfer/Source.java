package dev.sieve.internal.transfer;

import dev.sieve.FileResult;
import dev.sieve.internal.mark.Document;
import dev.sieve.internal.protocol.Attributes;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.text.Causes;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where a sender's entries come from. A folder comes before what is in it. */
public interface Source extends Closeable {
    /** Returns the next item, or null at the end. What cannot be offered goes to {@code unsent}. */
    @Nullable
    Item next(Consumer<FileResult> unsent);

    @Override
    default void close() {}

    /** Returns the result for a name that could not be read. */
    static FileResult unreadable(String name, IOException cause) {
        String advice = "";
        if (cause instanceof NoSuchFileException) {
            advice = name.equals(name.strip())
                    ? "; check the name"
                    : "; check the space at the start or end of the name";
        }
        if (cause instanceof AccessDeniedException) advice = "; make it readable, or exclude it";
        return FileResult.unsent(name.isEmpty() ? "." : name, FileResult.Outcome.UNREADABLE, Causes.of(cause) + advice);
    }

    /** One entry, and the way to its content. */
    interface Item {
        Entry entry();

        /** Opens the content as it is now, which may no longer be what the entry says. */
        OpenFile open() throws IOException;

        /** Deletes it, unless it has changed since it was last opened or, if it never was, since it was listed. */
        void remove() throws IOException;
    }

    /** Content of a fixed length, or a stream. */
    interface OpenFile extends Document, Closeable {
        Attributes attributes();

        /**
         * Says whether the file has certainly not been written to since it was opened.
         *
         * @throws DocumentChangedException if it has been replaced or shortened
         */
        boolean untouched() throws IOException;
    }
}
