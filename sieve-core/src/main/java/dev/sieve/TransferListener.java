package dev.sieve;

/** Hears of a transfer as it goes, on the thread that runs it. A slow listener slows the transfer. */
public interface TransferListener {
    /** Hears nothing. */
    TransferListener NONE = new TransferListener() {};

    /** A file has reached its final state. */
    default void onFile(FileResult result) {}

    /** Something that a person should know, such as why a file goes wholly over TLS. Not yet escaped. */
    default void onNote(String note) {}

    /** Of the {@code knownBytes} that were found to need sending so far, {@code doneBytes} are dealt with. */
    default void onProgress(long doneBytes, long knownBytes) {}

    /** A name has been deleted at the destination; in a dry run, it would be. */
    default void onDeleted(String path, boolean folder) {}

    /** If changes are itemized: what differs about an entry, in the letters of rsync's {@code --itemize-changes}. */
    default void onChange(String path, String changes) {}
}
