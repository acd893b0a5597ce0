package dev.sieve.policy.internal.document;

import dev.sieve.policy.internal.find.ContentRules;
import dev.sieve.policy.internal.text.Doubt;
import dev.sieve.policy.internal.text.MarkSet;
import dev.sieve.policy.internal.text.Text;

/**
 * Marks Office files and PDFs. Everything starts secret, indexes and checksums included, and only the stored bytes of
 * a part that was fully read with no rule firing become public.
 */
public record DocumentRules(ContentRules content, boolean imagesPublic, boolean attachmentsPublic) {
    /** One document at a time is unpacked, so that memory does not grow with the number of transfers. */
    private static final Object UNPACKING = new Object();

    /** With {@code wantsColumns} the policy has rules about structure, which a workbook would escape. */
    public void mark(Text file, boolean pdf, boolean wantsColumns, MarkSet marks) throws Doubt {
        Verdicts verdicts = new Verdicts(this, marks);
        synchronized (UNPACKING) {
            if (pdf) Pdf.judge(file, verdicts);
            else Office.judge(file, wantsColumns, verdicts);
        }
        verdicts.markAllBut(file.to);
    }
}
