package dev.sieve.internal.protocol;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import java.util.List;

/**
 * A receiver's last word on an entry.
 *
 * @param updated whether an unchanged entry got new metadata, or became a hard link
 */
public record Verdict(FileResult.Outcome outcome, String detail, boolean updated) implements Answers.Answer {
    public static final Verdict STORED = new Verdict(FileResult.Outcome.STORED, "");
    public static final Verdict UNCHANGED = new Verdict(FileResult.Outcome.UNCHANGED, "");
    public static final Verdict UPDATED = new Verdict(FileResult.Outcome.UNCHANGED, "", true);

    private static final List<FileResult.Outcome> OUTCOMES = List.of(
            FileResult.Outcome.STORED,
            FileResult.Outcome.UNCHANGED,
            FileResult.Outcome.PASSED_OVER,
            FileResult.Outcome.UNREADABLE,
            FileResult.Outcome.UNSTORABLE,
            FileResult.Outcome.NO_SPACE,
            FileResult.Outcome.FORBIDDEN);

    public Verdict(FileResult.Outcome outcome, String detail) {
        this(outcome, detail, false);
    }

    static Verdict read(WireReader in) throws SieveException {
        return new Verdict(
                in.choice("outcome", OUTCOMES), in.text("detail"), in.has(Feature.METADATA) && in.flag("updated"));
    }

    void write(WireWriter out) {
        out.choice(outcome, OUTCOMES).text(detail);
        if (out.has(Feature.METADATA)) out.flag(updated);
    }

    /** Says whether the receiver has the entry. A detail then warns of something that it lacks, such as its mode. */
    public boolean isDelivered() {
        return outcome == FileResult.Outcome.STORED || outcome == FileResult.Outcome.UNCHANGED;
    }

    public boolean isUnchanged() {
        return outcome == FileResult.Outcome.UNCHANGED;
    }

    public boolean failed() {
        return outcome.status() == FileResult.Status.FAILED;
    }
}
