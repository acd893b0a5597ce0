package dev.sieve.sim;

import java.io.IOException;
import java.io.Reader;

/** Shows each character to a subclass, which may leave it out or refuse the text. */
abstract class SiftingReader extends Reader {
    private final Reader source;

    SiftingReader(Reader source) {
        this.source = source;
    }

    abstract boolean keeps(char c) throws IOException;

    @Override
    public final int read(char[] into, int offset, int length) throws IOException {
        int kept = 0;
        while (kept == 0 && length > 0) {
            int count = source.read(into, offset, length);
            if (count < 0) return count;
            for (int i = offset; i < offset + count; i++) {
                if (keeps(into[i])) into[offset + kept++] = into[i];
            }
        }
        return kept;
    }

    @Override
    public final void close() throws IOException {
        source.close();
    }
}
