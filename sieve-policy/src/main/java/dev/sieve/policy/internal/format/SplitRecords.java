package dev.sieve.policy.internal.format;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Doubt;
import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.MarkSet;
import dev.sieve.policy.internal.text.PendingMarks;
import dev.sieve.policy.internal.text.Piece;
import dev.sieve.policy.internal.text.Stage;
import dev.sieve.policy.internal.text.Text;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Hides the records into which Docker, a CRI runtime or syslog cut one line of a log. The cut may fall inside a secret,
 * or between a name and its value, and then no rule would know either half.
 */
final class SplitRecords implements Stage {
    /** Syslog does not mark a cut. RFC 3164 makes it at 1,024 bytes, of which a file lacks the priority. */
    private static final int SYSLOG_CUT_BYTES = 1000;
    /** Docker cuts here whatever its logging driver is. */
    private static final int DOCKER_CUT_BYTES = 16 * Limits.KIB;
    /** Other programs' records may come between the parts of a line. */
    private static final int RECORDS_AFTER_UNMARKED_CUT = 8;

    private static final int HEADER_BYTES = 256;
    private static final Pattern SYSLOG = Pattern.compile(
            "(\\d+ )?<\\d{1,3}>|[A-Z][a-z]{2} [ \\d]?\\d \\d\\d:\\d\\d:|\\d{4}-\\d\\d-\\d\\dT\\S+ \\S+ \\S+: ");
    private static final List<String> PARTIAL_FLAGS =
            List.of("_partial_message", "\"partial_message\"", "\"logtag\":\"p\"", "\"_p\":\"p\"", "_line_break");

    private final PendingMarks marks;
    private final boolean hasWideKeywords;
    private boolean fromContainer;
    /** A bit for standard output and one for standard error, set while a line of it is unfinished. */
    private int openStreams;

    private int recordsToHide;
    private boolean hiding;

    SplitRecords(PendingMarks marks, boolean hasWideKeywords) {
        this.marks = marks;
        this.hasWideKeywords = hasWideKeywords;
    }

    @Override
    public void scan(Piece piece) throws Doubt {
        Text text = piece.text;
        // Searching every line of other files for a stream's name would be slow.
        if (piece.offsetOf(piece.from) == 0)
            fromContainer = streamOf(text.part(piece.from, piece.from + 2 * DOCKER_CUT_BYTES)) != 0;
        for (int at = piece.from, end; at < piece.to; at = text.afterNewline(end)) {
            end = text.lineEnd(at);
            if (at > piece.from || !piece.startsInLine) hiding = isPart(text.part(at, end));
            if (!hiding) continue;
            String problem = "a line of the log may have been cut into several records";
            if (hasWideKeywords) throw new Doubt(piece.offsetOf(at), piece.lineOf(at) + ": " + problem);
            int start = at;
            marks.warn("split", () -> piece.lineOf(start) + ": " + problem + "; such records go over TLS");
            marks.mark(MarkSet.DOUBT, piece.offsetOf(at), piece.offsetOf(end));
        }
    }

    private boolean isPart(Text line) {
        boolean continues = openStreams != 0 || recordsToHide > 0;
        if (recordsToHide > 0) recordsToHide--;
        boolean opensAsRecord =
                line.has(line.from, "{\"log\"") || (line.at(line.from + 4) == '-' && line.at(line.from + 10) == 'T');
        int stream = fromContainer || opensAsRecord ? streamOf(line) : 0;
        if (stream != 0) openStreams = isPartial(line) ? openStreams | stream : openStreams & ~stream;
        else if (line.to - line.from >= SYSLOG_CUT_BYTES && mayBeCut(line)) recordsToHide = RECORDS_AFTER_UNMARKED_CUT;
        return continues || openStreams != 0 || recordsToHide > 0;
    }

    /** Returns the bit of the stream that a container's record names, or 0. */
    private static int streamOf(Text text) {
        for (int at = text.find(text.from, 'd'); at < text.to; at = text.find(at + 1, 'd')) {
            int stream = text.has(at - 2, "stdout") ? 1 : text.has(at - 2, "stderr") ? 2 : 0;
            if (stream == 0) continue;
            boolean cri = text.at(at - 3) == ' ' && (text.has(at + 4, " p") || text.has(at + 4, " f"));
            int key = text.skipBack(at - 2, Ascii.QUOTE | Ascii.BLANK | Ascii.COLON, HEADER_BYTES);
            if (cri ? !text.is(at + 6, Ascii.ALNUM) : text.has(key - 7, "\"stream") && text.at(key) == '"')
                return stream;
        }
        return 0;
    }

    /** CRI flags a part with P. Docker leaves the line feed out of every part but the last. */
    private static boolean isPartial(Text line) {
        Text header = line.part(line.from, line.from + HEADER_BYTES);
        if (header.find(header.from, " stdout p") < header.to || header.find(header.from, " stderr p") < header.to)
            return true;
        int key = line.find(line.from, "\"log\":");
        int quote = line.skip(Math.min(line.to, key + "\"log\":".length()), Ascii.BLANK);
        if (line.at(quote) != '"') return hasPartialFlag(line);
        boolean lineFeed = false;
        for (int at = quote + 1; at < line.to && line.at(at) != '"'; at += line.at(at) == '\\' ? 2 : 1)
            lineFeed = line.has(at, "\\n");
        return !lineFeed && line.find(line.from, "\"logtag\":\"f\"") == line.to;
    }

    private static boolean mayBeCut(Text line) {
        if (isSyslog(line)) return true;
        boolean dated = line.is(line.from, Ascii.DIGIT) && line.at(line.from + 4) == '-';
        return line.to - line.from >= DOCKER_CUT_BYTES && (dated || hasPartialFlag(line));
    }

    private static boolean isSyslog(Text line) {
        return line.at(line.from) != '{'
                && SYSLOG.matcher(line.string(line.from, line.from + HEADER_BYTES))
                        .lookingAt();
    }

    private static boolean hasPartialFlag(Text line) {
        return PARTIAL_FLAGS.stream().anyMatch(flag -> line.find(line.from, flag) < line.to);
    }
}
