package dev.sieve.policy.internal;

import dev.sieve.policy.internal.text.Doubt;
import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.MarkSet;
import dev.sieve.policy.internal.text.Text;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Marks an Office file or a PDF. Their indexes come last, so all of one is held back, up to a limit. */
final class DocumentAnalysis implements Analysis {
    private final Rules rules;
    private final boolean pdf;
    private final MarkSet marks;
    private byte[] bytes = new byte[0];
    private int length;
    private boolean done;

    DocumentAnalysis(Rules rules, boolean pdf, long size, MarkSet marks) {
        this.rules = rules;
        this.pdf = pdf;
        this.marks = marks;
        if (rules.content().isEmpty() || rules.structure().othersSecret()) {
            giveUp("no rule understands it, since it is " + (pdf ? "a PDF" : "an archive or an Office file"));
        } else if (size > Limits.DOCUMENT_BYTES) tooLarge();
        else if (size > 0) bytes = new byte[(int) size];
    }

    @Override
    public void add(ByteBuffer more) {
        int needed = length + more.remaining();
        if (!done && needed > Limits.DOCUMENT_BYTES) tooLarge();
        if (done) return;
        if (needed > bytes.length) bytes = Arrays.copyOf(bytes, Math.min(Limits.DOCUMENT_BYTES, 2 * needed));
        more.get(bytes, length, more.remaining());
        length = needed;
    }

    @Override
    public void end() {
        if (done) return;
        try {
            rules.documents()
                    .mark(new Text(bytes, 0, length), pdf, rules.structure().nestedData(false), marks);
        } catch (Doubt doubt) {
            giveUp(doubt.reason());
        } catch (OutOfMemoryError e) {
            // PDFBox has no limit of its own. All that it took is garbage by now.
            giveUp("it is too complex to read in this heap");
        } catch (RuntimeException bug) {
            giveUp("reading it failed with " + bug.getClass().getSimpleName());
        }
        done = true;
        bytes = new byte[0];
    }

    @Override
    public long decided() {
        return done ? Long.MAX_VALUE : 0;
    }

    private void tooLarge() {
        giveUp("it is a document or an archive of more than " + Limits.inWords(Limits.DOCUMENT_BYTES));
    }

    private void giveUp(String cause) {
        marks.giveUp(0, cause);
        done = true;
        bytes = new byte[0];
    }
}
