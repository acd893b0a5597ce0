package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import dev.sieve.internal.text.RawText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Reads the fields of one message. Every length is checked against a limit before anything is made of it. */
final class WireReader {
    /** Reads one value. */
    interface Field<T> {
        T read(WireReader in) throws SieveException;
    }

    private static final int MAX_NUMBER_BYTES = 9;

    private final byte[] body;
    private final Set<Feature> features;
    private int position;

    WireReader(byte[] body, Set<Feature> features) {
        this.body = body;
        this.features = features;
    }

    /** Says whether the ends have agreed on a feature, and so whether the fields that it adds are there. */
    boolean has(Feature feature) {
        return features.contains(feature);
    }

    /** Reads an unsigned LEB128 number. */
    long number(String field, long max) throws SieveException {
        long value = 0;
        for (int i = 0; i < MAX_NUMBER_BYTES && position < body.length; i++) {
            byte group = body[position++];
            value |= (long) (group & 0x7f) << (7 * i);
            if (group >= 0) {
                if (value > max) throw Faults.violation(field + " is over " + max);
                return value;
            }
        }
        throw Faults.violation(field + " is cut short or too long");
    }

    int count(String field, int max) throws SieveException {
        return (int) number(field, max);
    }

    boolean flag(String field) throws SieveException {
        return number(field, 1) == 1;
    }

    /** Reads one of {@code choices}, which go by their place in the list. */
    <T> T choice(String field, List<T> choices) throws SieveException {
        return choices.get(count(field, choices.size() - 1));
    }

    byte[] fixed(String field, int length) throws SieveException {
        if (length > body.length - position) throw Faults.violation(field + " is cut short");
        position += length;
        return Arrays.copyOfRange(body, position - length, position);
    }

    byte[] bytes(String field, int maxLength) throws SieveException {
        return fixed(field, count(field, maxLength));
    }

    String name(String field) throws SieveException {
        return RawText.decode(bytes(field, Protocol.MAX_NAME_BYTES));
    }

    String text(String field) throws SieveException {
        return RawText.decode(bytes(field, Protocol.MAX_TEXT_BYTES));
    }

    <T> List<T> list(String field, int maxCount, Field<T> element) throws SieveException {
        List<T> list = new ArrayList<>();
        for (int left = count(field, maxCount); left > 0; left--) list.add(element.read(this));
        return list;
    }

    void expectEnd() throws SieveException {
        if (position != body.length) throw Faults.violation("a message has bytes left over");
    }
}
