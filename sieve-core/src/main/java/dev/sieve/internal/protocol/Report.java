package dev.sieve.internal.protocol;

import dev.sieve.FileResult;
import dev.sieve.SieveException;

/**
 * What a sending server tells its client beside the entries: a name that it could not send or, if the name is empty,
 * a note in the verdict's detail.
 */
public record Report(String name, Verdict verdict) implements Message {
    public static Report note(String text) {
        return new Report("", new Verdict(FileResult.Outcome.PASSED_OVER, text));
    }

    static Report read(WireReader in) throws SieveException {
        return new Report(in.text("name"), Verdict.read(in));
    }

    @Override
    public void write(WireWriter out) {
        verdict.write(out.text(name));
    }

    @Override
    public FrameType type() {
        return FrameType.REPORT;
    }
}
