package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import java.util.List;

/** What became of entries that the receiver wanted. "Stored" is the acknowledgement: the entry is durable. */
public record Results(List<Result> results) implements Message {
    /** Few enough to fit a message when each has the longest detail. */
    public static final int MAX_RESULTS = 240;

    public record Result(long id, Verdict verdict) {}

    static Results read(WireReader in) throws SieveException {
        return new Results(in.list(
                "results", MAX_RESULTS, each -> new Result(each.number("id", Long.MAX_VALUE), Verdict.read(each))));
    }

    @Override
    public void write(WireWriter out) {
        out.number(results.size());
        for (Result result : results) result.verdict().write(out.number(result.id()));
    }

    @Override
    public FrameType type() {
        return FrameType.RESULTS;
    }
}
