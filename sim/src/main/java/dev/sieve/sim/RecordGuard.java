package dev.sieve.sim;

import dev.sieve.SieveException;
import java.io.Reader;
import java.util.function.Supplier;

/** Stops a parser that would gather much of a file into one row or event, as it does after a stray quote. */
final class RecordGuard extends SiftingReader {
    /** 1 MiB, and room for a parser to read ahead. */
    private static final int MAX_CHARS = (1 << 20) + (1 << 14);

    private final Supplier<SieveException> refusal;
    private int chars;

    RecordGuard(Reader source, Supplier<SieveException> refusal) {
        super(source);
        this.refusal = refusal;
    }

    void startRecord() {
        chars = 0;
    }

    @Override
    boolean keeps(char c) throws SieveException {
        if (++chars > MAX_CHARS) throw refusal.get();
        return true;
    }
}
