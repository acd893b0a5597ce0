package dev.sieve.policy.internal.document;

import dev.sieve.policy.internal.find.ContentRules;
import dev.sieve.policy.internal.find.NestedData;
import dev.sieve.policy.internal.text.Doubt;
import dev.sieve.policy.internal.text.MarkSet;
import dev.sieve.policy.internal.text.Text;
import org.jspecify.annotations.Nullable;

/**
 * Marks Office files and PDFs. Everything starts secret, indexes and checksums included, and only the stored bytes of
 * a part that was fully read with no rule firing become public.
 */
public record DocumentRules(ContentRules content, boolean imagesPublic, boolean attachmentsPublic) {
    /** One document at a time is unpacked, so that memory does not grow with the number of transfers. */
    private static final Object UNPACKING = new Object();

    /** {@code nested} is given if the policy has rules about structure, which a document's tables would escape. */
    public void mark(Text file, boolean pdf, @Nullable NestedData nested, MarkSet marks) throws Doubt {
        Verdicts verdicts = new Verdicts(this, nested, marks);
        synchronized (UNPACKING) {
            if (pdf) Pdf.judge(file, verdicts);
            else Office.judge(file, nested != null, verdicts);
        }
        verdicts.markAllBut(file.to);
    }
}
