package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.text.Limits;
import dev.sieve.policy.internal.text.MarkSet;
import dev.sieve.policy.internal.text.PendingMarks;
import dev.sieve.policy.internal.text.Stage;
import dev.sieve.policy.internal.text.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** All of a policy's rules about content. They see text as it is stored, and again with its escapes undone. */
public final class ContentRules {
    /** How much is taken in around a line with an escape, since a phrase may be wrapped. */
    private static final int PHRASE_BYTES = 512;

    private static final int NAME_AT_END_BYTES = 24;

    private static final Pattern HEADING = Pattern.compile("[\\p{L}\\p{N}\\s_.()/?*#&'’-]{1,64}:?");

    private final Set<Detector> detectors;
    private final List<Keywords> keywords;
    private final List<Patterns> patterns;
    private final boolean prose;
    private final List<Finder> finders = new ArrayList<>();

    public ContentRules(Set<Detector> detectors, List<Keywords> keywords, List<Patterns> patterns, boolean prose) {
        this.detectors = Set.copyOf(detectors);
        this.keywords = List.copyOf(keywords);
        this.patterns = List.copyOf(patterns);
        this.prose = prose;
        if (!Collections.disjoint(detectors, EnumSet.range(Detector.EMAIL, Detector.DATE)))
            finders.add(new Shapes(detectors));
        if (detectors.contains(Detector.URL_CREDENTIALS)) finders.add(Addresses::urlCredentials);
        if (!Collections.disjoint(detectors, EnumSet.of(Detector.ENCODED, Detector.JWT, Detector.TOKEN)))
            finders.add(new Tokens(detectors));
        if (detectors.contains(Detector.PASSWORD)) finders.addAll(List.of(Passwords::find, Logins::find));
        if (detectors.contains(Detector.PRIVATE_KEY)) finders.add(new PrivateKeys());
        finders.addAll(keywords);
        finders.addAll(patterns);
        if (prose) finders.add(new Prose());
    }

    public static ContentRules of(Set<Detector> detectors) {
        return new ContentRules(detectors, List.of(), List.of(), false);
    }

    public boolean isEmpty() {
        return finders.isEmpty();
    }

    /** Says whether a rule looks for numbers or dates, which a spreadsheet may store in another form than it shows. */
    public boolean readsNumbers() {
        return prose
                || !patterns.isEmpty()
                || !Collections.disjoint(detectors, EnumSet.range(Detector.PHONE, Detector.DATE));
    }

    public boolean seeksPasswords() {
        return detectors.contains(Detector.PASSWORD);
    }

    /** Says whether passwords are sought, and a column's heading announces them. */
    public boolean hidesColumn(String heading) {
        return seeksPasswords() && HEADING.matcher(heading).matches() && SecretNames.isIn(Text.of(heading));
    }

    /** Returns only the keywords that take more than their word with them. */
    public ContentRules wideKeywords() {
        return new ContentRules(
                Set.of(),
                keywords.stream().filter(group -> group.scope() != Scope.WORD).toList(),
                List.of(),
                false);
    }

    /** Returns only the rules that the user spelt out, which do not mistake a number in markup for a secret. */
    public ContentRules spelt() {
        return new ContentRules(Set.of(), keywords, patterns, false);
    }

    /** Returns the stages that carry these rules from piece to piece. */
    public List<Stage> stages(PendingMarks marks) {
        List<Stage> stages = new ArrayList<>();
        keywords.stream()
                .map(Keywords::scope)
                .distinct()
                .filter(scope -> scope != Scope.WORD)
                .forEach(scope -> stages.add(new ScopeStage(scope, marks)));
        if (detectors.contains(Detector.PRIVATE_KEY)) stages.add(PrivateKeys.across(marks));
        if (seeksPasswords()) stages.add(Passwords.across(marks));
        stages.add(piece -> {
            if (piece.findings().containsKey(MarkSet.DOUBT))
                marks.warn(
                        "escapes",
                        () -> "text is escaped more than " + Limits.ESCAPE_LEVELS
                                + " times over; such lines go over TLS");
        });
        return stages;
    }

    /** With {@code markup}, the text is also searched without its tags. */
    public void find(Text text, boolean markup, Finder.Sink sink) {
        if (isEmpty()) return;
        search(text, Limits.ESCAPE_LEVELS, sink);
        if (!markup) return;
        DecodedText joined = DecodedText.withoutTags(text);
        search(joined.text(), Limits.ESCAPE_LEVELS, joined.toSource(sink));
    }

    /** Returns the names of the rules that find anything in a text. */
    public Set<String> firing(CharSequence text) {
        Set<String> rules = new TreeSet<>();
        find(Text.of(text.toString()), false, (rule, from, to) -> rules.add(rule));
        return rules;
    }

    private void search(Text text, int levels, Finder.Sink sink) {
        for (Finder finder : finders) finder.find(text, sink);
        int around = keywords.isEmpty() ? 0 : PHRASE_BYTES;
        int followedTo = seeksPasswords() ? text.from : text.to;
        for (int at = DecodedText.nextEscape(text, text.from); at < text.to; ) {
            int start = text.lineStart(Math.max(text.from, at - around));
            int end = at;
            while (at < text.to && at - around <= end) {
                if (at + around >= end) end = text.lineEnd(at + around);
                at = DecodedText.nextEscape(text, around == 0 ? end : at + Text.length(text.decode(at)));
            }
            if (levels == 0) sink.found(MarkSet.DOUBT, start, end);
            else if (searchDecoded(text.part(start, end), levels, sink)
                    && followedTo < Math.min(text.to, end + PHRASE_BYTES)
                    && end < text.to) {
                Text near = text.part(start, text.lineEnd(end + 2 * PHRASE_BYTES));
                followedTo = followPasswords(near, levels, sink) ? text.to : near.to;
                if (followedTo > near.to) followPasswords(text.part(start, text.to), levels, sink);
            }
        }
    }

    /** Searches lines with their escapes undone, and says whether a password may go on after them. */
    private boolean searchDecoded(Text lines, int levels, Finder.Sink sink) {
        DecodedText view = DecodedText.unescaped(lines);
        Text plain = view.text();
        EndWatch watch = new EndWatch(lines, sink);
        search(plain, levels - 1, view.toSource(watch));
        return watch.reached
                || (seeksPasswords() && SecretNames.isIn(plain.part(plain.to - NAME_AT_END_BYTES, plain.to)));
    }

    /**
     * Decodes several lines at once, since a name with an escape may have its value in lines without one. Says whether
     * a value reaches their end.
     */
    private static boolean followPasswords(Text text, int levels, Finder.Sink sink) {
        if (levels == 0 || DecodedText.nextEscape(text, text.from) == text.to) return false;
        DecodedText view = DecodedText.unescaped(text);
        EndWatch watch = new EndWatch(text, sink);
        Passwords.find(view.text(), view.toSource(watch));
        return followPasswords(view.text(), levels - 1, view.toSource(sink)) || watch.reached;
    }

    /** Passes finds on, and notices a password that reaches the end of a text. */
    private static final class EndWatch implements Finder.Sink {
        private final Text text;
        private final Finder.Sink sink;
        private boolean reached;

        EndWatch(Text text, Finder.Sink sink) {
            this.text = text;
            this.sink = sink;
        }

        @Override
        public void found(String rule, int from, int to) {
            reached |= to == text.to && rule.equals(Passwords.RULE);
            sink.found(rule, from, to);
        }
    }
}
