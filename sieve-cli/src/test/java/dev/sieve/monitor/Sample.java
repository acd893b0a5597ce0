package dev.sieve.monitor;

import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/** A made-up document, and the view that it must have. One seed chooses its public text, and another its secrets. */
record Sample(String name, String text, String view) {
    /** It is in every secret, and nowhere else. */
    static final String CANARY = "zqx";

    static final String POLICY = """
            csv: {secret: [name, ssn], detect: {note: [email]}}
            json: {secret: ['$.name', '$..ssn', '$.address'], detect: {'$.note': [email]}}
            xml: {secret: [name, '@ssn'], detect: {note: [email]}}
            patterns: ['MRN-[a-z]+']
            """;

    private static final String WORD = "[secret]";
    private static final String STRING = '"' + WORD + '"';
    private static final List<String> WORDS = List.of("gate", "crate", "café", "left", "open", "東", "by", "noon");

    /** Returns one of each format. Every secret has {@code stretch} more letters than it would with 0. */
    static List<Sample> all(long publicSeed, long secretSeed, int stretch, int records) {
        Writer out = new Writer(new Random(publicSeed), new Random(secretSeed), stretch, records);
        return List.of(
                out.document("a.csv", "id,name,ssn,note\r\n", "", "", w -> w.row(",", "\r\n")),
                out.document("b.tsv", "id\tname\tssn\tnote\n", "", "", w -> w.row("\t", "\n")),
                out.document("c.jsonl", "", "\n", "\n", Writer::object),
                out.document("d.json", "", "\n", "", Writer::object),
                out.document("e.xml", "<?xml version=\"1.0\"?>\n<all>", "\n", "</all>", Writer::element),
                out.document("f.log", "", "\n", "", w -> w.words().secret("MRN-" + w.letters(), WORD)),
                new Sample("g.bin", "\0\1" + out.letters(), WORD),
                new Sample("h.txt", "", ""));
    }

    private static final class Writer {
        private final Random open;
        private final Random hidden;
        private final int stretch;
        private final int records;
        private final StringBuilder text = new StringBuilder();
        private final StringBuilder view = new StringBuilder();

        Writer(Random open, Random hidden, int stretch, int records) {
            this.open = open;
            this.hidden = hidden;
            this.stretch = stretch;
            this.records = records;
        }

        Sample document(String name, String head, String between, String tail, Consumer<Writer> record) {
            text.setLength(0);
            view.setLength(0);
            shown(head);
            int count = name.endsWith(".json") ? 1 : 1 + records / 2 + open.nextInt(records);
            for (int i = 0; i < count; i++) record.accept(shown(i == 0 ? "" : between));
            shown(tail);
            return new Sample(name, text.toString(), view.toString());
        }

        void row(String delimiter, String end) {
            shown(open.nextInt(1000) + delimiter);
            secret(open.nextBoolean() ? letters() : '"' + letters() + delimiter + "\n\"\"x\"\"\"", WORD);
            shown(delimiter).secret(letters(), WORD).shown(delimiter).note().shown(end);
        }

        void object() {
            shown("{\"id\": " + open.nextInt(1000) + ", \"name\": \"").secret(letters() + "\\\"\\u00e9", WORD);
            shown("\", \"kin\": [{\"ssn\": ").secret("1" + hidden.nextInt(10) + "0".repeat(stretch), STRING);
            shown("}], \"address\": ").secret("{\"" + letters() + "\": [1, {}]}", STRING);
            shown(", \"note\": \"").note().shown("\"}");
        }

        void element() {
            shown("<p ssn='").secret(letters(), WORD).shown("'><name>");
            secret(letters() + "<b>&amp;</b>", WORD)
                    .shown("</name><note>")
                    .note()
                    .shown("</note></p>");
        }

        Writer note() {
            words();
            return open.nextInt(3) == 0 ? secret(letters() + "@example.org", WORD) : shown("end");
        }

        Writer words() {
            for (int left = 1 + open.nextInt(12); left > 0; left--) shown(WORDS.get(open.nextInt(WORDS.size())) + " ");
            return this;
        }

        String letters() {
            StringBuilder letters = new StringBuilder(CANARY);
            for (int left = open.nextInt(20) + stretch; left > 0; left--)
                letters.append((char) ('a' + hidden.nextInt(26)));
            return letters.toString();
        }

        Writer shown(String more) {
            return secret(more, more);
        }

        Writer secret(String more, String placeholder) {
            text.append(more);
            view.append(placeholder);
            return this;
        }
    }
}
