package dev.sieve.internal.mark;

/**
 * Keeps a table's columns: each cell of a secret gets the word. A row that is wholly secret is as wide as the table, and
 * the rows inside a secret show as one, since their number would tell its length.
 */
final class CsvSyntax extends Syntax {
    private static final boolean[] QUOTE = tableOf("\"");

    private final char delimiter;
    private final boolean[] endsCell;
    private final String nextCell;
    private int width;
    private String lineEnd = "\n";
    private int column;
    private boolean quoted;

    /** Whether the cell has held only spaces so far. */
    private boolean empty = true;

    // The secret in hand.
    private int firstColumn;
    private boolean fromRowStart;
    private boolean inShownQuotes;
    private boolean crossedRow;

    CsvSyntax(TextWindow in, Shape shape) {
        super(in);
        delimiter = shape.delimiter();
        width = shape.columns();
        endsCell = tableOf(delimiter + "\r\n");
        nextCell = delimiter + Placeholder.WORD;
    }

    @Override
    int read(int at, int stop) {
        byte[] text = in.text;
        while (at < stop) {
            int b = text[at];
            if (quoted) {
                at = find(QUOTE, at, stop);
                // Only a delimiter or a line end may follow a closing quote, so a secret there takes the quote.
                if (at == stop || runsIntoSecret(at + (in.peek(at + 1) == '\r' ? 3 : 2))) return at;
                int doubled = endOf(at + 1, "\"");
                quoted = doubled >= 0;
                at = quoted ? doubled : at + 1;
                if (!quoted) closeShownQuotes();
            } else if (b == delimiter) {
                column++;
                empty = true;
                at++;
            } else if (b == '\n' || b == '\r') {
                boolean pair = b == '\r' && in.peek(afterTags(at + 1)) == '\n';
                if (pair && runsIntoSecret(at + 2)) return at;
                // A secret may take the carriage return and leave the line feed.
                if (pair && hidden) at++;
                else at = endRow(at, pair ? "\r\n" : b == '\r' ? "\r" : "\n");
            } else if (empty && (b == ' ' || b == TextWindow.BLANK)) {
                at++;
            } else {
                quoted = empty && b == '"';
                empty = false;
                at = quoted ? at + 1 : find(endsCell, at + 1, stop);
            }
        }
        return at;
    }

    private int endRow(int at, String ending) {
        if (!hidden) lineEnd = ending;
        if (width == 0 && column > 0) width = column + 1;
        column = 0;
        empty = true;
        crossedRow = true;
        return at + ending.length();
    }

    @Override
    void onHide() {
        super.onHide();
        firstColumn = column;
        fromRowStart = column == 0 && empty;
        inShownQuotes = quoted;
        crossedRow = false;
    }

    @Override
    boolean canResume(int at) {
        if (quoted) return inShownQuotes;
        // This would be hidden again at once, and a second placeholder cannot follow a closing quote.
        if (in.peek(at) == '\r' && at + 1 == in.secretStart) return false;
        return !(empty && in.peek(at) == '"' && !crossedRow && column == firstColumn);
    }

    @Override
    void onResume(int at) {
        if (quoted) return;
        int next = in.peek(at);
        boolean endsRow = next == '\n' || next == '\r';
        if (crossedRow) {
            addCells(firstColumn, width - 1);
            add(lineEnd);
            if (column == 0 && empty) return;
            add(Placeholder.WORD);
        }
        int from = crossedRow ? 0 : firstColumn;
        if (endsRow) {
            addCells(from, lastColumn());
        } else if (empty && next != delimiter && column > from) {
            addCells(from, column - 1);
            add(String.valueOf(delimiter));
        } else {
            addCells(from, column);
        }
    }

    @Override
    void onEnd() {
        closeShownQuotes();
        addCells(firstColumn, lastColumn());
    }

    private int lastColumn() {
        return width > 0 && (fromRowStart || crossedRow) ? width - 1 : column;
    }

    private void closeShownQuotes() {
        if (hidden && inShownQuotes) add("\"");
        inShownQuotes = false;
    }

    private void addCells(int after, int last) {
        for (int cell = after; cell < last; cell++) add(nextCell);
    }
}
