package dev.sieve.transfer;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sieve.internal.protocol.Protocol;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A marked text with the two lists that it must sieve into. Secrets include their tags. */
public record Letter(String text, List<String> secure, List<String> plain) {
    /** Returns a text of this many secrets, whose segments are at most {@code longest} letters long. */
    public static Letter random(Random random, int secrets, int longest) {
        StringBuilder text = new StringBuilder();
        List<String> secure = new ArrayList<>();
        List<String> plain = new ArrayList<>();
        boolean secret = random.nextBoolean();
        for (; secure.size() < secrets || (!secret && random.nextBoolean()); secret = !secret) {
            String words = letters(random, 1 + random.nextInt(random.nextBoolean() ? 8 : longest));
            String segment = secret ? "<$S>" + words + "<$E>" : words;
            (secret ? secure : plain).add(segment);
            text.append(segment);
        }
        return new Letter(text.toString(), secure, plain);
    }

    /** Returns one secret followed by this many blocks of public text. */
    public static String ofBlocks(int blocks) {
        return "<$S>secret<$E>" + letters(new Random(blocks), blocks * Protocol.MAX_BLOCK_BYTES);
    }

    public static String letters(Random random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        for (int i = 0; i < length; i++) bytes[i] = (byte) ('a' + (bytes[i] & 15));
        return new String(bytes, US_ASCII);
    }

    public long secureBytes() {
        return secure.stream().mapToLong(String::length).sum();
    }
}
