package dev.sieve.policy.internal.find;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.policy.internal.text.Ascii;
import dev.sieve.policy.internal.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The words that make a name one for a password or the like. */
final class SecretNames {
    /** How surely what follows a name is a secret. The surer, the looser the syntax that is taken for giving one. */
    enum Strength {
        /** A short word, which counts only where a word ends, as in {@code db_pass} and {@code apiKeys}. */
        WEAK("pass, key, pw, auth, pin, sig, session, bearer, psk, otp, cvv, cvc, senha, cred, tok, salt,"
                + " pepper, seed, hmac, totp, hotp, jwt, sas, pat, dsn, sid, puk, csrf, xsrf, ntlm, community, authentication,"
                + " clave, parola"),
        FAIR("secret, token, credential, authorization, cookie, signature, apikey, accesskey, privatekey, accountkey,"
                + " sessionid, sessid, mnemonic, webhook, connectionstring, connection_string, connection-string, connstr,"
                + " conn_str, keydata, keystring, keymaterial, authdata, authinfo, authstring, authcode, accesscode,"
                + " access_code, recoverycode, recovery_code, backup_code, security_answer, securityanswer, preshared,"
                + " pincode, pinnumber, nthash, lmhash, pwhash, passhash, cephx"),
        STRONG("passw, passphrase, passcode, pwd, psw, requirepass, identified by, kennwort, wachtwoord, mot de passe,"
                + " contrase, passord, rootpw, bindpw, authtok, keyphrase, pass phrase, rocommunity, rwcommunity,"
                + " server community, snmp community, com2sec, salasana, losenord, lösenord, adgangskode, haslo,"
                + " hasło, heslo, пароль, Пароль, パスワード, 暗証番号, 密码, 密碼, 口令, 비밀번호");

        private final String words;

        Strength(String words) {
            this.words = words;
        }
    }

    /** A word in lower case, with one character for each of its bytes in UTF-8. */
    record Stem(String word, Strength strength) {}

    private static final List<Stem> STEMS = Stream.of(Strength.STRONG, Strength.FAIR, Strength.WEAK)
            .flatMap(strength -> Stream.of(strength.words.split(", ", -1))
                    .map(word -> new Stem(new String(word.getBytes(UTF_8), ISO_8859_1), strength)))
            .toList();
    /** These end few ordinary words, so they count in {@code DBPASS} and {@code sshkey} too. */
    private static final List<String> ENDINGS = List.of("pass", "key", "pw", "auth", "psk");

    private static final int OPENING_MASK = (1 << 15) - 1;
    /** For each three letters, a number in {@link #GROUPS}, or 0 if no stem starts with them. */
    private static final byte[] OPENINGS = new byte[OPENING_MASK + 1];

    private static final List<List<Stem>> GROUPS = new ArrayList<>(List.of(List.of()));

    static {
        for (Stem stem : STEMS) {
            String word = stem.word();
            int two = shiftIn(shiftIn(0, word.charAt(0)), word.charAt(1));
            for (int third = 0; third < (word.length() > 2 ? 1 : 32); third++) {
                int opening = shiftIn(two, word.length() > 2 ? word.charAt(2) : third);
                if (OPENINGS[opening] == 0) {
                    OPENINGS[opening] = (byte) GROUPS.size();
                    GROUPS.add(new ArrayList<>());
                }
                GROUPS.get(OPENINGS[opening] & 0xff).add(stem);
            }
        }
    }

    private SecretNames() {}

    /** Returns the next index at which a stem may start, going by three letters, or else the end. */
    static int nextOpening(Text text, int from) {
        int three = shiftIn(shiftIn(0, text.at(from)), text.at(from + 1));
        for (int at = from + 2; at < text.to; at++) {
            three = shiftIn(three, text.bytes[at]);
            if (OPENINGS[three] != 0) return at - 2;
        }
        return text.to;
    }

    static @Nullable Stem at(Text text, int at) {
        int opening = shiftIn(shiftIn(shiftIn(0, text.at(at)), text.at(at + 1)), text.at(at + 2));
        for (Stem stem : GROUPS.get(OPENINGS[opening] & 0xff)) {
            if (text.has(at, stem.word()) && (stem.strength() != Strength.WEAK || standsAlone(text, at, stem.word())))
                return stem;
        }
        return null;
    }

    static boolean isIn(Text text) {
        return IntStream.range(text.from, text.to).anyMatch(at -> at(text, at) != null);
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
