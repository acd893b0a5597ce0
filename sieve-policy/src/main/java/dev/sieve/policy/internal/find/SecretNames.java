package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Text;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The words that make a name one for a password or the like. */
final class SecretNames {
    /** How surely what follows a name is a secret. The surer, the looser the syntax that is taken for giving one. */
    enum Strength {
        /** A short word, which counts only where a word ends, as in {@code db_pass} and {@code apiKeys}. */
        WEAK("pass, key, pw, auth, pin, sig, session, bearer, psk, otp, cvv, cvc, senha, cred"),
        FAIR("secret, token, credential, authorization, cookie, signature, apikey, accesskey, privatekey, accountkey,"
                + " sessionid, sessid"),
        STRONG("passw, passphrase, passcode, pwd, psw, requirepass, identified by, kennwort, wachtwoord, mot de passe,"
                + " contrase, passord, rootpw, bindpw");

        private final String words;

        Strength(String words) {
            this.words = words;
        }
    }

    /** A word, in lower case. */
    record Stem(String word, Strength strength) {}

    private static final List<Stem> STEMS = Stream.of(Strength.STRONG, Strength.FAIR, Strength.WEAK)
            .flatMap(strength -> Stream.of(strength.words.split(", ", -1)).map(word -> new Stem(word, strength)))
            .toList();
    /** These end few ordinary words, so they count in {@code DBPASS} and {@code sshkey} too. */
    private static final List<String> ENDINGS = List.of("pass", "key", "pw", "auth");

    private static final int OPENING_MASK = (1 << 15) - 1;
    private static final boolean[] OPENINGS = new boolean[OPENING_MASK + 1];

    static {
        for (Stem stem : STEMS) {
            String word = stem.word();
            int two = shiftIn(shiftIn(0, word.charAt(0)), word.charAt(1));
            for (int third = 0; third < 32; third++)
                OPENINGS[shiftIn(two, word.length() > 2 ? word.charAt(2) : third)] = true;
        }
    }

    private SecretNames() {}

    /** Returns the next index at which a stem may start, going by three letters, or else the end. */
    static int nextOpening(Text text, int from) {
        int three = shiftIn(shiftIn(0, text.at(from)), text.at(from + 1));
        for (int at = from + 2; at < text.to; at++) {
            three = shiftIn(three, text.bytes[at]);
            if (OPENINGS[three]) return at - 2;
        }
        return text.to;
    }

    static @Nullable Stem at(Text text, int at) {
        for (Stem stem : STEMS) {
            if (text.has(at, stem.word()) && (stem.strength() != Strength.WEAK || standsAlone(text, at, stem.word())))
                return stem;
        }
        return null;
    }

    static boolean isIn(String name) {
        Text text = Text.of(name);
        return IntStream.range(0, text.to).anyMatch(at -> at(text, at) != null);
    }

    private static boolean standsAlone(Text text, int at, String word) {
        boolean opens = !text.is(at - 1, text.is(at, Ascii.UPPER) ? Ascii.UPPER : Ascii.LETTER);
        int end = at + word.length();
        return (opens || ENDINGS.contains(word)) && !text.is(text.at(end) == 's' ? end + 1 : end, Ascii.LOWER);
    }

    private static int shiftIn(int letters, int next) {
        return ((letters << 5) | (next & 0x1f)) & OPENING_MASK;
    }
}
