package dev.sieve.policy.internal;

import dev.sieve.internal.mark.Chunk;
import dev.sieve.internal.mark.Document;
import dev.sieve.internal.mark.Shape;
import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.MarkSet;
import dev.sieve.policy.internal.text.Text;
import dev.sieve.policy.internal.text.Utf16;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** One pass over a document: takes its chunks in order, and says which of their bytes are secret once that is final. */
final class MarkingPass {
    /** A PDF may have this much before its header. */
    private static final int START_BYTES = 1024;

    private static final int ZEROS_BYTES = 64 * Limits.KIB;

    final MarkSet marks;

    private final Rules rules;
    private final Document document;
    private final TextAnalysis.SecondPass secondPass;
    private final ByteBuffer start = ByteBuffer.allocate(START_BYTES);
    private final CRC32 checksum = new CRC32();

    private @Nullable Analysis analysis;
    private @Nullable Utf16 incoming;
    private @Nullable Utf16 outgoing;
    /** Offsets in the mark set are those of the narrow text. This is the next chunk's. */
    private long nextOffset;

    private long textBytes;

    MarkingPass(Rules rules, Document document, MarkSet marks, TextAnalysis.SecondPass secondPass) {
        this.rules = rules;
        this.document = document;
        this.marks = marks;
        this.secondPass = secondPass;
    }

    /** Returns a checksum of all the chunks so far, this one included. Call it before {@link #add}. */
    int fingerprint(Chunk chunk) {
        checksum.update(ByteBuffer.allocate(Long.BYTES).putLong(0, chunk.holeBytes()));
        checksum.update(bytesOf(chunk));
        return (int) checksum.getValue();
    }

    void add(Chunk chunk) throws IOException {
        // A hole reads as zeros, which soon end any analysis.
        for (long left = chunk.holeBytes(); left > 0 && !isOver(); left -= ZEROS_BYTES) {
            add(ByteBuffer.allocate((int) Math.min(left, ZEROS_BYTES)));
        }
        if (!isOver()) add(bytesOf(chunk));
    }

    void end() throws IOException {
        if (analysis == null && start.position() == 0) return;
        (analysis == null ? begin() : analysis).end();
        if (incoming != null && incoming.endsInUnit() && analysis instanceof TextAnalysis text)
            text.giveUp(textBytes, "it ends in half a UTF-16 character");
    }

    /** Says whether the rest of the document can change no mark. */
    boolean isOver() {
        return decided() == Long.MAX_VALUE;
    }

    @Nullable
    Shape shape() {
        return analysis instanceof TextAnalysis text ? text.shape() : null;
    }

    long decided() {
        return analysis == null ? 0 : analysis.decided();
    }

    /** Says whether the marks on the next chunk to leave are final. */
    boolean hasDecided(Chunk chunk) {
        return decided() - nextOffset - chunk.holeBytes()
                >= (outgoing == null ? chunk.length() : Utf16.mostTextBytes(chunk.length()));
    }

    /** Returns the share of the text decided so far that is secret. */
    double secretShare() {
        int length = (int) Math.min(decided(), textBytes);
        return length == 0 ? 1 : (double) marks.secrets(0, length).cardinality() / length;
    }

    /** Returns the secret bytes of the next chunk to leave, and tells {@code byRule}, if given, who marked them. */
    BitSet leave(Chunk chunk, @Nullable Map<String, BitSet> byRule) {
        long from = nextOffset + chunk.holeBytes();
        int length = chunk.length();
        UnaryOperator<BitSet> toBytes = UnaryOperator.identity();
        nextOffset = from + length;
        if (outgoing != null) {
            long before = outgoing.textOffset();
            int[] places = outgoing.places(bytesOf(chunk));
            nextOffset = from + outgoing.textOffset() - before;
            length = Utf16.mostTextBytes(length);
            toBytes = text -> widen(text, places);
        }
        if (byRule != null) {
            byRule.clear();
            for (Map.Entry<String, BitSet> rule :
                    marks.secretsByRule(from, length).entrySet()) {
                byRule.put(rule.getKey(), toBytes.apply(rule.getValue()));
            }
        }
        BitSet secret = toBytes.apply(marks.secrets(from, length));
        marks.forget(nextOffset);
        return secret;
    }

    private static BitSet widen(BitSet text, int[] places) {
        BitSet wide = new BitSet(places.length);
        for (int i = 0; i < places.length; i++) {
            if (text.get(places[i])) wide.set(i);
        }
        return wide;
    }

    private void add(ByteBuffer bytes) throws IOException {
        while (analysis == null && bytes.hasRemaining()) {
            start.put(bytes.get());
            if (!start.hasRemaining()) begin();
        }
        if (analysis != null) feed(analysis, bytes);
    }

    private Analysis begin() throws IOException {
        Text text = new Text(start.array(), 0, start.position());
        boolean pdf = text.find(0, "%pdf-") < text.to;
        Analysis chosen;
        if (text.has(0, "pk\3\4")) chosen = new DocumentAnalysis(rules, false, document.size(), marks);
        else if (pdf) chosen = new DocumentAnalysis(rules, true, document.size(), marks);
        else {
            chosen = new TextAnalysis(rules, document.name(), marks, secondPass);
            incoming = Utf16.of(text);
            outgoing = incoming == null ? null : incoming.fromStart();
        }
        analysis = chosen;
        feed(chosen, start.flip());
        return chosen;
    }

    private void feed(Analysis to, ByteBuffer bytes) throws IOException {
        ByteBuffer text = incoming == null ? bytes : incoming.narrow(bytes);
        textBytes += text.remaining();
        to.add(text);
    }

    private static ByteBuffer bytesOf(Chunk chunk) {
        return chunk.content().nioBuffer(0, chunk.length());
    }
}
