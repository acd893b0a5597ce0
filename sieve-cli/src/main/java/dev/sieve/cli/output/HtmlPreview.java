package dev.sieve.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.internal.text.Printable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A page that shows documents with their secrets set off. It runs no script and loads nothing, and text stays text. */
public final class HtmlPreview {
    /** A browser could not show much more. */
    private static final int SHOWN_MIB = 1;

    private static final String HEAD = """
            <!DOCTYPE html>
            <html lang="en">
            <head>
            <meta charset="utf-8">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <title>Sieve preview</title>
            <style>
            :root { color-scheme: light dark; }
            body { font: 16px/1.5 system-ui, sans-serif; margin: 2rem; }
            section { display: flex; flex-direction: column; margin-top: 2rem; }
            h2 { order: -2; margin: 0; overflow-wrap: anywhere; }
            section p { order: -1; margin: .25rem 0; }
            .note { border-left: 4px solid #d97706; padding-left: .5rem; }
            pre { border: 1px solid #8886; padding: 1rem; white-space: pre-wrap; overflow-wrap: anywhere; }
            mark { background: #b91c1c; color: #fff; border-radius: 2px; }
            small { font: 11px system-ui, sans-serif; opacity: .7; margin: 0 .3em; user-select: none; }
            </style>
            </head>
            <body>
            <h1>Sieve preview</h1>
            <p><mark>Marked text</mark> would travel inside TLS, by the rule named after it. The rest would travel clear.
            This page holds the secrets too: keep it as safe as the files.</p>
            """;

    private final Writer out;
    private final StringBuilder decoded = new StringBuilder();
    private final List<String> notes = new ArrayList<>();
    private Highlighter decoder = new Highlighter(decoded, false);
    private long bytes;
    private boolean inSecret;

    public HtmlPreview(OutputStream page) throws IOException {
        out = new OutputStreamWriter(page, UTF_8);
        out.write(HEAD);
    }

    public void beginFile(String path) throws IOException {
        decoder = new Highlighter(decoded, false);
        bytes = 0;
        element("<section>\n<h2>", path, "</h2>\n<pre>\n");
    }

    public void note(String note) {
        notes.add(note);
    }

    public void write(ByteBuffer text, boolean secret) throws IOException {
        int shown = (int) Math.min(text.remaining(), (SHOWN_MIB << 20) - bytes);
        bytes += text.remaining();
        if (shown <= 0) return;
        if (secret && !inSecret) out.write("<mark>");
        inSecret = secret;
        decoder.write(text.slice(text.position(), shown), false);
        flushDecoded();
    }

    public void endSecret(List<String> rules) throws IOException {
        if (!inSecret) return;
        inSecret = false;
        out.write("</mark>");
        if (!rules.isEmpty()) element("<small>", String.join(", ", rules), "</small>");
    }

    public void endFile(String outcome) throws IOException {
        endSecret(List.of());
        decoder.finish();
        flushDecoded();
        element("</pre>\n<p>", outcome, "</p>\n");
        if (bytes > SHOWN_MIB << 20) notes.add("only the first " + SHOWN_MIB + " MiB is shown");
        for (String note : notes) element("<p class=\"note\">", note, "</p>\n");
        notes.clear();
        out.write("</section>\n");
    }

    public void finish() throws IOException {
        out.write("</body>\n</html>\n");
        out.flush();
    }

    private void flushDecoded() throws IOException {
        escape(decoded);
        decoded.setLength(0);
    }

    private void element(String open, String text, String close) throws IOException {
        out.write(open);
        escape(Printable.of(text));
        out.write(close);
    }

    /** Users' text only ever stands between tags, never in an attribute. */
    private void escape(CharSequence text) throws IOException {
        out.write(text.toString().replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"));
    }
}
