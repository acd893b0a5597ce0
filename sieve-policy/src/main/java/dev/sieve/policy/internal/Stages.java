package dev.sieve.policy.internal;

import dev.sieve.internal.mark.Shape;
import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Doubt;
import dev.sieve.policy.internal.text.MarkSet;
import dev.sieve.policy.internal.text.PendingMarks;
import dev.sieve.policy.internal.text.Piece;
import dev.sieve.policy.internal.text.Stage;
import dev.sieve.policy.internal.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes a document's pieces through every {@link Stage}. Any thread may bring the next piece, once the last is done. */
final class Stages {
    /**
     * What came of a piece.
     *
     * @param undecidedFrom the first offset that text after it could make secret
     */
    record Outcome(
            Piece piece,
            Consumer<MarkSet> marks,
            long undecidedFrom,
            @Nullable Doubt doubt) {}

    private final Rules rules;
    private final String name;
    private final PendingMarks marks = new PendingMarks();
    private final List<Stage> stages = new ArrayList<>();

    private long line = 1;
    private @Nullable Doubt doubt;
    private volatile @Nullable Shape shape;

    Stages(Rules rules, String name) {
        this.rules = rules;
        this.name = name;
    }

    /** Returns the format that the first piece was taken for. */
    @Nullable
    Shape shape() {
        return shape;
    }

    Outcome follow(Piece piece, EncodingCheck encoding) {
        piece.startsOnLine(line);
        line += encoding.lines();
        try {
            if (doubt == null) scan(piece, encoding);
        } catch (Doubt raised) {
            doubt = raised;
        }
        long undecidedFrom = piece.offsetOf(piece.to);
        for (Stage stage : stages) undecidedFrom = Math.min(undecidedFrom, stage.undecidedFrom());
        return new Outcome(piece, marks.take(), undecidedFrom, doubt);
    }

    private void scan(Piece piece, EncodingCheck encoding) throws Doubt {
        refuseUnreadable(piece, encoding);
        if (stages.isEmpty()) {
            stages.addAll(rules.content().stages(marks));
            stages.addAll(rules.structure().stagesFor(name, piece, rules.content(), marks));
            shape = stages.stream()
                    .map(Stage::shape)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
        }
        long[] undecidedBefore = stages.stream().mapToLong(Stage::undecidedFrom).toArray();
        for (int stage = 0; stage < stages.size(); stage++) {
            try {
                stages.get(stage).scan(piece);
            } catch (Doubt raised) {
                long from = raised.from();
                // The others read on past the doubt, so only what they had decided before this piece can be trusted.
                if (from < piece.offsetOf(piece.to)) {
                    for (int other = 0; other < stages.size(); other++) {
                        if (other != stage) from = Math.min(from, undecidedBefore[other]);
                    }
                }
                // They must still mark the text before the doubt.
                if (doubt == null || from < doubt.from()) doubt = new Doubt(from, raised.reason());
            }
        }
    }

    private void refuseUnreadable(Piece piece, EncodingCheck encoding) throws Doubt {
        long start = piece.offsetOf(piece.from);
        if (encoding.binaryAt() >= 0) {
            throw new Doubt(
                    start,
                    "no rule understands it, since it is not text (" + piece.lineOf(encoding.binaryAt())
                            + " holds a control byte)");
        }
        if (encoding.foreignAt() >= 0
                && (!rules.content().isEmpty() || rules.structure().hasScans())) {
            throw new Doubt(
                    start,
                    piece.lineOf(encoding.foreignAt()) + " is not in UTF-8, UTF-16 or Windows-1252, or mixes them");
        }
        if (start == 0 && piece.text.has(piece.text.afterMark(), "{\\rtf")) throw new Doubt("no rule understands RTF");
        if ((start == 0 || !rules.content().isEmpty()) && isEncodedMail(piece.withinReach()))
            throw new Doubt(start, "no rule understands it, since it is mail in base64 or quoted-printable");
    }

    private static boolean isEncodedMail(Text text) {
        String field = "-transfer-encoding:";
        for (int at = text.find(text.from, field); at < text.to; at = text.find(at + 1, field)) {
            int value = text.skip(at + field.length(), Ascii.SPACE);
            boolean opensLine = text.is(at - "content".length() - 1, Ascii.NEWLINE);
            if (opensLine && (text.has(value, "base64") || text.has(value, "quoted-printable"))) return true;
        }
        return false;
    }
}
