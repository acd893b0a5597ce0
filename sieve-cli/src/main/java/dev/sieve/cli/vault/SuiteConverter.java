package dev.sieve.cli.vault;

import dev.sieve.vault.internal.file.Suite;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the value of {@code --cipher}. */
public final class SuiteConverter implements ITypeConverter<Suite> {
    public static final String DESCRIPTION =
            "chacha20-poly1305 (default; the age format), aes-256-gcm or xsalsa20-poly1305 (Sieve's container).";

    @Override
    public Suite convert(String name) {
        for (Suite suite : Suite.values()) {
            if (suite.cipherName().equalsIgnoreCase(name)) return suite;
        }
        if (name.equalsIgnoreCase("age")) return Suite.AGE;
        throw new TypeConversionException(
                "there is no cipher " + name + "; choose chacha20-poly1305, aes-256-gcm or xsalsa20-poly1305");
    }
}
