package dev.sieve.policy.internal.format;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.policy.internal.format.PathSyntax.Step;
import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Doubt;
import dev.sieve.policy.internal.text.Text;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Follows all of a selection's paths at once, with an automaton that is built as one document needs it. */
final class Paths {
    private static final int MAX_STATES = 10_000;
    private static final Pattern FILLERS = Pattern.compile("[ \\t_-]");

    private final Selection selection;
    private final String format;
    /** The steps of every path in a row, each path followed by null. A place is an index in this. */
    private final List<@Nullable Step> steps = new ArrayList<>();

    private final Map<Integer, String> pathEndingAt = new HashMap<>();
    private final Set<String> unmatched;
    private final Map<BitSet, State> states = new HashMap<>();
    private final BitSet starts = new BitSet();
    private final boolean asciiNames;
    /** The classes of the bytes that {@link #spell} drops. */
    private final int fillers;

    Paths(Selection selection, boolean xml) {
        this.selection = selection;
        format = xml ? "xml" : "json";
        fillers = selection.listsPublic() ? 0 : Ascii.BLANK | Ascii.DASH;
        unmatched = new TreeSet<>(selection.names());
        for (String path : selection.names()) {
            starts.set(steps.size());
            for (Step step : PathSyntax.steps(path, xml, selection.listsPublic())) {
                String name = step.name();
                steps.add(new Step(name == null ? null : spell(name), step.anyDepth(), step.attribute()));
            }
            pathEndingAt.put(steps.size(), path);
            steps.add(null);
        }
        asciiNames = selection.names().stream().allMatch(US_ASCII.newEncoder()::canEncode);
    }

    State root() throws Doubt {
        return state(starts);
    }

    /** Says whether a secret path has matched nothing so far. What it names may have moved or been renamed. */
    boolean awaitsSecret() {
        return !selection.listsPublic() && !selection.optional() && !unmatched.isEmpty();
    }

    void finish() throws Doubt {
        if (awaitsSecret()) throw new Doubt("nothing in it is at " + String.join(" or ", unmatched));
    }

    /** A secret is the same secret as {@code full_name} and as {@code fullName}. What is public must be exact. */
    private String spell(String name) {
        String spelt = Normalizer.normalize(name, Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
        return selection.listsPublic() ? spelt : FILLERS.matcher(spelt).replaceAll("");
    }

    private State state(BitSet places) throws Doubt {
        State state = states.get(places);
        if (state != null) return state;
        if (states.size() == MAX_STATES)
            throw new Doubt("the policy's paths combine in more than " + MAX_STATES + " ways");
        state = new State(places);
        states.put(places, state);
        return state;
    }

    /** How far along each path a value is. */
    final class State {
        /** The rule that makes a value here secret, or null. */
        final @Nullable String rule;
        /** Whether no path leads here or further. */
        final boolean dead;
        /** Whether a path spells out the last name or ends at it, so that it is no surprise. */
        final boolean named;

        /** Whether a secret path spells out the last name and goes on below it. */
        final boolean holdsSecret;

        private final BitSet places;
        private final byte[][] names;
        /** One for each name, then for any other element or key, any other attribute, and the inside of an array. */
        private final @Nullable State[] next;

        private State(BitSet places) {
            this.places = places;
            named = places.get(steps.size());
            holdsSecret = !selection.listsPublic()
                    && places.stream()
                            .anyMatch(place -> place > 0 && place < steps.size() && continuesAfterName(place));
            dead = places.isEmpty();
            List<String> ending = places.stream()
                    .mapToObj(pathEndingAt::get)
                    .filter(Objects::nonNull)
                    .toList();
            ending.forEach(unmatched::remove);
            if (selection.listsPublic()) rule = ending.isEmpty() ? format + ":unlisted" : null;
            else rule = ending.isEmpty() ? null : format + ":" + ending.get(0);
            names = places.stream()
                    .filter(place -> place < steps.size())
                    .mapToObj(steps::get)
                    .filter(Objects::nonNull)
                    .map(Step::name)
                    .filter(Objects::nonNull)
                    .distinct()
                    .map(name -> name.getBytes(UTF_8))
                    .toArray(byte[][]::new);
            next = new State[names.length + 3];
        }

        private boolean continuesAfterName(int place) {
            Step last = steps.get(place - 1);
            Step following = steps.get(place);
            return last != null && last.name() != null && following != null && (named || !following.anyDepth());
        }

        /** Steps to the key or element whose name, free of escapes, lies between two indexes. */
        State child(Text text, int from, int to) throws Doubt {
            if (!asciiNames) return child(text.string(from, to), false);
            return follow(indexOf(text.bytes, from, to), false);
        }

        State child(String name, boolean attribute) throws Doubt {
            byte[] bytes = ((attribute ? "@" : "") + spell(name)).getBytes(UTF_8);
            return follow(indexOf(bytes, 0, bytes.length), attribute);
        }

        /** Steps into an array. A path that does not mention it goes on in each element. */
        State element() throws Doubt {
            State known = next[names.length + 2];
            if (known != null) return known;
            BitSet reached = new BitSet();
            for (int place = places.nextSetBit(0);
                    place >= 0 && place < steps.size();
                    place = places.nextSetBit(place + 1)) {
                Step step = steps.get(place);
                if (step != null && step.name() == null) reached.set(place + 1);
                if (step == null || step.name() != null || step.anyDepth() || !selection.listsPublic())
                    reached.set(place);
            }
            return remember(names.length + 2, reached);
        }

        /** Takes a key such as {@code user.name} also as the nested keys that many a logger flattens it from. */
        State dottedChild(String key) throws Doubt {
            State whole = child(key, false);
            if (selection.listsPublic()) return whole;
            BitSet reached = (BitSet) whole.places.clone();
            State nested = this;
            for (String part : key.split("\\.", -1)) {
                nested = nested.child(part, false);
                if (nested.rule != null) return nested;
            }
            reached.or(nested.places);
            return state(reached);
        }

        private int indexOf(byte[] bytes, int from, int to) {
            for (int index = 0; index < names.length; index++) {
                if (spells(names[index], bytes, from, to)) return index;
            }
            return names.length;
        }

        private boolean spells(byte[] name, byte[] bytes, int from, int to) {
            if (to - from < name.length) return false;
            int same = 0;
            for (int at = from; at < to; at++) {
                if (same < name.length && Ascii.lower(bytes[at]) == name[same]) same++;
                else if (!Ascii.is(bytes[at], fillers)) return false;
            }
            return same == name.length;
        }

        private State follow(int index, boolean attribute) throws Doubt {
            int slot = index == names.length && attribute ? index + 1 : index;
            State known = next[slot];
            if (known != null) return known;
            String name = index < names.length ? new String(names[index], UTF_8) : null;
            BitSet reached = new BitSet();
            for (int place = places.nextSetBit(0);
                    place >= 0 && place < steps.size();
                    place = places.nextSetBit(place + 1)) {
                Step step = steps.get(place);
                if (step == null) continue;
                if (step.anyDepth()) reached.set(place);
                if (step.attribute() == attribute && (step.name() == null || Objects.equals(step.name(), name))) {
                    reached.set(place + 1);
                    // A key that a path only passes through with * is as likely to be somebody's name.
                    if (step.name() != null || steps.get(place + 1) == null) reached.set(steps.size());
                }
            }
            return remember(slot, reached);
        }

        private State remember(int slot, BitSet reached) throws Doubt {
            State state = state(reached);
            next[slot] = state;
            return state;
        }
    }
}
