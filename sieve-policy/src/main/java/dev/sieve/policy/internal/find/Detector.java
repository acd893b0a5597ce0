package dev.sieve.policy.internal.find;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** The kinds of secret that have a shape. */
public enum Detector {
    EMAIL,
    PHONE,
    CARD,
    IBAN,
    SSN,
    IPV4,
    IPV6,
    MAC,
    DATE,
    ENCODED,
    URL_CREDENTIALS,
    PRIVATE_KEY,
    JWT,
    TOKEN,
    PASSWORD;

    private final String rule = name().toLowerCase(Locale.ROOT).replace('_', '-');

    /** Returns its name in a policy. */
    public String rule() {
        return rule;
    }

    /** Returns the detectors that a name or a bundle's name stands for: none if it is unknown. */
    public static Set<Detector> named(String name) {
        return switch (name) {
            case "all" -> EnumSet.allOf(Detector.class);
            case "pii" -> EnumSet.range(EMAIL, ENCODED);
            case "secrets" -> EnumSet.range(ENCODED, PASSWORD);
            default ->
                Arrays.stream(values())
                        .filter(detector -> detector.rule.equals(name))
                        .collect(Collectors.toSet());
        };
    }
}
