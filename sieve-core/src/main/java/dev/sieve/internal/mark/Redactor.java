package dev.sieve.internal.mark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sieve.internal.mark.Chunk.Runs;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives each secret of a stream its {@link Placeholder}, so that the public text makes a view in the document's format.
 * A secret that cuts through a token takes all of the token. No secret byte becomes public, and the view does not depend
 * on the length of the chunks.
 *
 * <p>A placeholder comes with the public text after its secret, or in an empty chunk at the end. A hole counts as a
 * secret, since its length travels inside TLS.
 */
public final class Redactor implements MarkedStream {
    private static final byte[] WORD = Placeholder.WORD.getBytes(ISO_8859_1);
    private static final byte[] NONE = Chunk.NO_PLACEHOLDER;

    private final MarkedStream source;
    private final Marker marker;
    private final String name;
    private final @Nullable Shape known;
    private final Deque<Chunk> held = new ArrayDeque<>();
    private Syntax syntax = new Syntax(new TextWindow(Encoding.NARROW, List.of(), 0));
    private long heldBytes;
    private boolean started;
    private boolean readsText;
    private boolean sourceEnded;
    private boolean anyPublic;

    /** How far the last token of the previous chunk reaches into this one. */
    private int overrun;

    /** The placeholder that waits for public text. */
    private byte[] pending = NONE;

    /** Placeholders repeat, so the last one is kept. */
    private String lastText = "";

    private byte[] lastBytes = NONE;

    /** Takes over a stream that a marker has opened on the document of this name. */
    public Redactor(MarkedStream source, Marker marker, String name, @Nullable Shape known) {
        this.source = source;
        this.marker = marker;
        this.name = name;
        this.known = marker.clearsByContent() ? known : Shape.PLAIN;
    }

    @Override
    public @Nullable Chunk next() throws IOException {
        while (!sourceEnded && (held.isEmpty() || needsMoreAhead())) {
            Chunk chunk = source.next();
            sourceEnded = chunk == null;
            if (chunk == null) break;
            held.add(chunk);
            heldBytes += chunk.length();
        }
        if (held.isEmpty()) return end();
        if (!started) start(held.element());
        Chunk chunk = redact(held.element());
        heldBytes -= held.remove().length();
        return chunk;
    }

    private boolean needsMoreAhead() {
        long ahead = heldBytes - (started ? held.element().length() : 0);
        return (!started || readsText)
                && ahead < 2 * TextWindow.AHEAD_UNITS
                && held.size() <= 2 * TextWindow.AHEAD_UNITS
                && held.getLast().holeBytes() == 0;
    }

    private void start(Chunk first) {
        if (!marker.clearsByContent()) {
            started = true;
            return;
        }
        ByteBuf content = first.content();
        Encoding encoding = Encoding.ofText(content, first.length());
        int markUnits = encoding.markUnits(content, first.length());
        Shape shape = known != null ? known : guess(new TextWindow(encoding, marker.tagTexts(), markUnits));
        TextWindow window = new TextWindow(encoding, marker.tagTexts(), markUnits);
        syntax = switch (shape.format()) {
            case CSV -> new CsvSyntax(window, shape);
            case JSON -> new JsonSyntax(window);
            case XML -> new XmlSyntax(window);
            case PLAIN -> new Syntax(window);
        };
        readsText = shape.format() != Shape.Format.PLAIN;
        started = true;
    }

    /** Only a name or public text may choose the format, since the view shows which it is. */
    private Shape guess(TextWindow window) {
        window.load(new Chunk(Unpooled.EMPTY_BUFFER, 0, new Runs()), held);
        window.seek(0);
        boolean named = Shape.Format.ofName(name) != Shape.Format.PLAIN;
        return Shape.guess(name, window.opening(named ? Integer.MAX_VALUE : window.secretStart));
    }

    private List<Chunk> afterFirst() {
        List<Chunk> all = new ArrayList<>(held);
        return all.subList(1, all.size());
    }

    private Chunk redact(Chunk chunk) {
        TextWindow window = syntax.in;
        if (readsText) window.load(chunk, afterFirst());
        else window.loadRanges(chunk);
        if (chunk.holeBytes() > 0 && !syntax.hidden) hide();
        int end = window.unitsOf(chunk.length());
        int unitBytes = window.encoding.unitBytes();
        Runs runs = new Runs();
        List<byte[]> placeholders = new ArrayList<>();
        int at = overrun;
        runs.extendTo(Math.min(chunk.length(), at * unitBytes), syntax.hidden);
        // A token that runs into a secret starts in public text, but the view must not resume there.
        int hiddenAt = -1;
        while (at < end) {
            window.seek(at);
            if (syntax.hidden && at > hiddenAt && at < window.secretStart && syntax.canResume(at)) resume(at);
            boolean hidden = syntax.hidden;
            int stop = hidden ? at < window.secretStart ? at + 1 : window.secretEnd : window.secretStart;
            int to = at < stop ? syntax.read(at, Math.min(stop, end)) : at;
            if (to == at && hidden) throw new IllegalStateException("a secret was not read");
            if (to == at) {
                hide();
                hiddenAt = at;
                continue;
            }
            if (!hidden && pending.length > 0) {
                while (placeholders.size() < runs.count()) placeholders.add(NONE);
                placeholders.add(pending);
                pending = NONE;
            }
            anyPublic |= !hidden;
            runs.extendTo(Math.min(chunk.length(), to * unitBytes), hidden);
            at = to;
        }
        overrun = at - end;
        return new Chunk(chunk.content(), chunk.holeBytes(), runs, placeholders);
    }

    private void hide() {
        syntax.hidden = true;
        syntax.placeholder.setLength(0);
        syntax.onHide();
    }

    private void resume(int at) {
        syntax.onResume(at);
        addPending();
    }

    private @Nullable Chunk end() {
        if (!syntax.hidden) return null;
        syntax.onEnd();
        addPending();
        // A document that is all secret shows neither its format nor its encoding.
        return new Chunk(Unpooled.EMPTY_BUFFER, 0, new Runs(), List.of(anyPublic ? pending : WORD));
    }

    private void addPending() {
        syntax.hidden = false;
        Encoding encoding = syntax.in.encoding;
        if (!lastText.contentEquals(syntax.placeholder)) {
            lastText = syntax.placeholder.toString();
            lastBytes = lastText.getBytes(encoding.charset());
        }
        if (pending.length + lastBytes.length > Placeholder.MAX_BYTES) {
            pending = Placeholder.WORD.getBytes(encoding.charset());
        } else if (pending.length == 0) {
            pending = lastBytes;
        } else {
            pending = Arrays.copyOf(pending, pending.length + lastBytes.length);
            System.arraycopy(lastBytes, 0, pending, pending.length - lastBytes.length, lastBytes.length);
        }
    }

    @Override
    public long expectedBytes(boolean secret) {
        return source.expectedBytes(secret);
    }

    @Override
    public boolean stillMatches() throws IOException {
        return source.stillMatches();
    }

    @Override
    public void close() throws IOException {
        for (Chunk chunk = held.poll(); chunk != null; chunk = held.poll()) chunk.release();
        source.close();
    }
}
