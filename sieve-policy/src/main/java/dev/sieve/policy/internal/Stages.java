package dev.sieve.policy.internal;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Doubt;
import dev.sieve.policy.internal.text.Journal;
import dev.sieve.policy.internal.text.Ledger;
import dev.sieve.policy.internal.text.Piece;
import dev.sieve.policy.internal.text.Stage;
import dev.sieve.policy.internal.text.Survey;
import dev.sieve.policy.internal.text.Text;
import java.util.ArrayList;
import java.util.List;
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
            Consumer<Ledger> marks,
            long undecidedFrom,
            @Nullable Doubt doubt) {}

    private final Rules rules;
    private final String name;
    private final Journal journal = new Journal();
    private final List<Stage> stages = new ArrayList<>();

    private long line = 1;
    private @Nullable Doubt doubt;

    Stages(Rules rules, String name) {
        this.rules = rules;
        this.name = name;
    }

    Outcome follow(Piece piece, Survey survey) {
        piece.startsOnLine(line);
        line += survey.lines();
        try {
            if (doubt == null) scan(piece, survey);
        } catch (Doubt raised) {
            doubt = raised;
        }
        long undecidedFrom = piece.offsetOf(piece.to);
        for (Stage stage : stages) undecidedFrom = Math.min(undecidedFrom, stage.undecidedFrom());
        return new Outcome(journal.take(), undecidedFrom, doubt);
    }

    private void scan(Piece piece, Survey survey) throws Doubt {
        refuseUnreadable(piece, survey);
        if (stages.isEmpty()) {
            stages.addAll(rules.content().stages(journal));
            stages.add(rules.structure().stageFor(name, piece, rules.content(), journal));
        }
        for (Stage stage : stages) stage.scan(piece);
    }

    private void refuseUnreadable(Piece piece, Survey survey) throws Doubt {
        long start = piece.offsetOf(piece.from);
        if (survey.binaryAt() >= 0) {
            throw new Doubt(
                    start,
                    "no rule understands it, since it is not text (" + piece.lineOf(survey.binaryAt())
                            + " holds a control byte)");
        }
        if (survey.foreignAt() >= 0 && !rules.content().isEmpty()) {
            throw new Doubt(
                    start,
                    piece.lineOf(survey.foreignAt()) + " is not in UTF-8, UTF-16 or Windows-1252, or mixes them");
        }
        if (start == 0 && piece.text.has(piece.text.afterMark(), "{\\rtf")) throw new Doubt("no rule understands RTF");
        if (start == 0 && isEncodedMail(piece.text))
            throw new Doubt("no rule understands it, since it is mail in base64 or quoted-printable");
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
