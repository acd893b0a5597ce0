package dev.sieve.policy.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sieve.internal.os.Sha256;
import dev.sieve.policy.internal.document.DocumentRules;
import dev.sieve.policy.internal.find.ContentRules;
import dev.sieve.policy.internal.format.StructureRules;
import java.util.HexFormat;
import java.util.Map;

/**
 * What a policy says. The outcome is the union of what each rule calls secret.
 *
 * @param digest the SHA-256, in hex, of the policy's text in UTF-8 followed by that of each keyword file
 */
public record Rules(ContentRules content, StructureRules structure, DocumentRules documents, String digest) {
    /** Returns rules about content alone. */
    public static Rules of(ContentRules content, String name) {
        return new Rules(
                content, new StructureRules(Map.of(), false), new DocumentRules(content, false, false), digestOf(name));
    }

    public static String digestOf(String text) {
        return HexFormat.of().formatHex(Sha256.ofJdk().digest(text.getBytes(UTF_8)));
    }
}
