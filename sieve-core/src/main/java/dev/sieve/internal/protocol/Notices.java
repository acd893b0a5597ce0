package dev.sieve.internal.protocol;

import dev.sieve.FileResult;
import dev.sieve.SieveException;
import dev.sieve.TransferListener;
import java.util.List;

/** What a receiving server tells its client beside the verdicts. */
public record Notices(List<Notice> notices) implements Message {
    /** So many of the longest fit one message. */
    public static final int MAX_NOTICES = 48;

    public enum Kind {
        /** The text is empty for a file or link, and a slash for a folder. */
        DELETED,
        /** The text is the reason. */
        NOT_DELETED,
        /** The text is a line of rsync's itemized changes, without the name. */
        CHANGED,
        /** The text is a warning about the whole request. */
        NOTE
    }

    /** The stored name is that of something deleted, in the backend. It does not travel. */
    public record Notice(Kind kind, String name, String text, String storedName) {
        public Notice(Kind kind, String name, String text) {
            this(kind, name, text, "");
        }

        public void tell(TransferListener listener) {
            switch (kind) {
                case DELETED -> listener.onDeleted(name, !text.isEmpty());
                case NOT_DELETED -> listener.onFile(FileResult.unsent(name, FileResult.Outcome.NOT_MIRRORED, text));
                case CHANGED -> listener.onChange(name, text);
                case NOTE -> listener.onNote(text);
            }
        }
    }

    private static final List<Kind> KINDS = List.of(Kind.DELETED, Kind.NOT_DELETED, Kind.CHANGED, Kind.NOTE);

    static Notices read(WireReader in) throws SieveException {
        return new Notices(in.list(
                "notices",
                MAX_NOTICES,
                each -> new Notice(each.choice("kind of notice", KINDS), each.name("name"), each.text("text"))));
    }

    @Override
    public void write(WireWriter out) {
        out.number(notices.size());
        for (Notice notice : notices)
            out.choice(notice.kind, KINDS).name(notice.name).text(notice.text);
    }

    @Override
    public FrameType type() {
        return FrameType.NOTICES;
    }
}
