package dev.sieve.policy.internal.document;

import java.util.logging.Level;
import java.util.logging.Logger;

/** Settings of PDFBox that hold for a whole process, and so are made only where Sieve is the program. */
public final class PdfSetup {
    private static volatile boolean owned;

    private PdfSetup() {}

    /** From now on PDFBox neither logs, which could quote a document, nor indexes the machine's fonts. */
    public static void ownProcess() {
        owned = true;
    }

    static void apply() {
        if (!owned) return;
        Quiet.LOGGER.setLevel(Level.OFF);
        BundledFont.install();
    }

    private static final class Quiet {
        /** Held, because a logger that is collected forgets its level. */
        static final Logger LOGGER = Logger.getLogger("org.apache");
    }
}
