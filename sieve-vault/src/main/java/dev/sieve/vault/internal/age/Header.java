package dev.sieve.vault.internal.age;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sieve.SieveException;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.macs.HMac;
import org.bouncycastle.crypto.params.KeyParameter;

/** The text at the start of an age file: a version line, the stanzas, and a MAC over both. */
public final class Header {
    public static final String MAGIC = "age-encryption.org/";
    public static final int MAX_BYTES = 1 << 20;

    /** Each stanza costs a reader a key agreement for each of its keys. */
    public static final int MAX_STANZAS = 1024;

    private static final String VERSION = MAGIC + "v1";
    private static final String STANZA = "-> ";
    private static final String FOOTER = "---";
    private static final int BODY_LINE_CHARS = 64;
    private static final int MAC_BYTES = 32;

    private final List<Stanza> stanzas;
    private final byte[] mac;

    private Header(List<Stanza> stanzas, byte[] mac) {
        this.stanzas = List.copyOf(stanzas);
        this.mac = mac;
    }

    public static Secret newFileKey() {
        return Secret.random(Stanza.FILE_KEY_BYTES);
    }

    public static byte[] write(Secret fileKey, List<? extends Recipient> recipients) throws SieveException {
        if (recipients.isEmpty() || recipients.size() > MAX_STANZAS) {
            throw new IllegalArgumentException("a file takes 1 to " + MAX_STANZAS + " recipients");
        }
        List<Stanza> stanzas = new ArrayList<>();
        for (Recipient recipient : recipients) stanzas.add(recipient.wrap(fileKey));
        if (mixesPassphrase(stanzas))
            throw new IllegalArgumentException("a passphrase cannot be mixed with recipients");
        String text = textOf(stanzas);
        return (text + " " + Base64Text.encode(mac(fileKey, text)) + "\n").getBytes(US_ASCII);
    }

    public static Header read(Input in) throws IOException {
        long end = in.position() + MAX_BYTES;
        String line = line(in, end);
        if (line.equals(VERSION + "\r")) {
            throw Damage.of("its header has CRLF line ends, so it was copied as text; copy it again in binary mode");
        }
        if (!line.equals(VERSION)) throw Damage.header("it does not start with " + VERSION);
        List<Stanza> stanzas = new ArrayList<>();
        for (line = line(in, end); line.startsWith(STANZA); line = line(in, end)) {
            if (stanzas.size() == MAX_STANZAS) throw Damage.header("it has over " + MAX_STANZAS + " stanzas");
            stanzas.add(new Stanza(words(line.substring(STANZA.length())), body(in, end)));
        }
        if (stanzas.isEmpty()) throw Damage.header("it names no recipient");
        if (!line.startsWith(FOOTER + " ")) throw Damage.header("a line is neither a stanza nor the MAC");
        if (mixesPassphrase(stanzas)) throw Damage.header("a passphrase's stanza is not alone");
        return new Header(stanzas, Base64Text.decode(line.substring(FOOTER.length() + 1), MAC_BYTES, "the MAC"));
    }

    private static String line(Input in, long end) throws IOException {
        String line = in.line((int) (end - in.position()));
        if (line.endsWith("\n")) return line.substring(0, line.length() - 1);
        throw in.position() == end ? Damage.header("it is over 1 MiB") : Damage.headerCut();
    }

    private static List<String> words(String line) throws SieveException {
        List<String> words = List.of(line.split(" ", -1));
        if (words.contains("") || line.chars().anyMatch(c -> c < ' ' || c > '~')) {
            throw Damage.header("a stanza has an empty or unprintable argument");
        }
        return words;
    }

    private static byte[] body(Input in, long end) throws IOException {
        StringBuilder text = new StringBuilder();
        String line;
        do {
            line = line(in, end);
            if (line.length() > BODY_LINE_CHARS) throw Damage.header("a stanza has an overlong line");
            text.append(line);
        } while (line.length() == BODY_LINE_CHARS);
        return Base64Text.decode(text.toString(), "a stanza's body");
    }

    /** A header has one spelling, so writing it again gives the bytes that were read. */
    private static String textOf(List<Stanza> stanzas) {
        StringBuilder text = new StringBuilder(VERSION).append('\n');
        for (Stanza stanza : stanzas) {
            text.append(STANZA).append(String.join(" ", stanza.words())).append('\n');
            String body = Base64Text.encode(stanza.body());
            for (int at = 0; at <= body.length(); at += BODY_LINE_CHARS) {
                text.append(body, at, Math.min(body.length(), at + BODY_LINE_CHARS))
                        .append('\n');
            }
        }
        return text.append(FOOTER).toString();
    }

    /** People take a file that opens with a passphrase to come from someone who knows it. */
    private static boolean mixesPassphrase(List<Stanza> stanzas) {
        return stanzas.size() > 1 && stanzas.stream().anyMatch(Passphrase::isItsStanza);
    }

    private static byte[] mac(Secret fileKey, String text) {
        HMac hmac = new HMac(new SHA256Digest());
        try (Secret key = fileKey.derive(new byte[0], "header")) {
            hmac.init(new KeyParameter(key.expose()));
        }
        byte[] mac = new byte[MAC_BYTES];
        hmac.update(text.getBytes(US_ASCII), 0, text.length());
        hmac.doFinal(mac, 0);
        return mac;
    }

    public List<Stanza> stanzas() {
        return stanzas;
    }

    public boolean needsPassphrase() {
        return Passphrase.isItsStanza(stanzas.get(0));
    }

    /** Returns the file's key, once the header has proved authentic under it. */
    public Secret unlock(List<? extends Identity> identities) throws SieveException {
        for (Identity identity : identities) {
            Secret fileKey = identity.unwrap(stanzas);
            if (fileKey == null) continue;
            if (MessageDigest.isEqual(mac, mac(fileKey, textOf(stanzas)))) return fileKey;
            fileKey.close();
            throw Damage.headerAltered();
        }
        boolean gavePassphrase = identities.stream().anyMatch(Passphrase.class::isInstance);
        if (!needsPassphrase()) {
            throw Damage.wrongKey("wrong key: it was encrypted for another, or its header was altered;"
                    + " give the key of one of its recipients");
        }
        throw Damage.wrongKey(
                gavePassphrase
                        ? "wrong passphrase, or its header was altered; check the passphrase"
                        : "wrong key: it was encrypted with a passphrase; open it with sieve vault decrypt");
    }
}
