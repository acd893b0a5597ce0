package dev.sieve.internal.protocol;

import dev.sieve.internal.text.RawText;
import io.netty.buffer.ByteBuf;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Writes the fields of one message, as {@link WireReader} reads them. */
final class WireWriter {
    private static final int MAX_NUMBER_BYTES = 9;

    private final Set<Feature> features;
    private byte[] body = new byte[256];
    private int length;

    WireWriter(Set<Feature> features) {
        this.features = features;
    }

    /** Says whether the ends have agreed on a feature, and so whether the fields that it adds are there. */
    boolean has(Feature feature) {
        return features.contains(feature);
    }

    WireWriter number(long value) {
        if (value < 0) throw new IllegalArgumentException("negative number");
        reserve(MAX_NUMBER_BYTES);
        long rest = value;
        for (; rest > 0x7f; rest >>>= 7) body[length++] = (byte) (rest | 0x80);
        body[length++] = (byte) rest;
        return this;
    }

    WireWriter flag(boolean value) {
        return number(value ? 1 : 0);
    }

    <T> WireWriter choice(T value, List<T> choices) {
        return number(choices.indexOf(value));
    }

    WireWriter fixed(byte[] bytes) {
        reserve(bytes.length);
        System.arraycopy(bytes, 0, body, length, bytes.length);
        length += bytes.length;
        return this;
    }

    WireWriter bytes(byte[] bytes) {
        return number(bytes.length).fixed(bytes);
    }

    WireWriter name(String name) {
        return bytes(RawText.encode(name));
    }

    /** Writes words for a person, cut to the limit. */
    WireWriter text(String text) {
        byte[] bytes = RawText.encode(text);
        return bytes(Arrays.copyOf(bytes, Math.min(bytes.length, Protocol.MAX_TEXT_BYTES)));
    }

    int length() {
        return length;
    }

    ByteBuf appendTo(ByteBuf frame) {
        return frame.writeBytes(body, 0, length);
    }

    private void reserve(int bytes) {
        if (length + bytes > body.length) body = Arrays.copyOf(body, Math.max(2 * body.length, length + bytes));
    }
}
