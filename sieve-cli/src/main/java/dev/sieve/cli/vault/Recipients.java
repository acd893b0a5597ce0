package dev.sieve.cli.vault;

import dev.sieve.SieveException;
import dev.sieve.cli.options.Usage;
import dev.sieve.vault.internal.age.Header;
import dev.sieve.vault.internal.age.KeyFile;
import dev.sieve.vault.internal.age.X25519Recipient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Recipients as people give them. */
public final class Recipients {
    private Recipients() {}

    /** Each argument is a recipient, or the name of a file that lists some. */
    public static List<X25519Recipient> of(String option, List<String> arguments) throws SieveException {
        List<X25519Recipient> recipients = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i++) {
            String argument = arguments.get(i);
            try {
                recipients.add(X25519Recipient.parse(argument.strip()));
            } catch (IllegalArgumentException wrong) {
                if (argument.isEmpty() || !Files.exists(Path.of(argument))) {
                    String which = arguments.size() == 1 ? option : option + " number " + (i + 1);
                    throw Usage.error(which + " is neither a recipient nor a file: " + wrong.getMessage());
                }
                recipients.addAll(KeyFile.read(Path.of(argument), X25519Recipient::parse));
            }
        }
        if (recipients.size() > Header.MAX_STANZAS) throw Usage.error("there are over 1,024 recipients; give fewer");
        return recipients;
    }
}
