package dev.sieve.internal.text;

/**
 * Advice that depends on how Sieve is driven. The libraries give it in these neutral words, and the command replaces
 * them with its flags. Servers send the words to their clients as text, so changing them makes the command of another
 * release print them as they are.
 */
public enum Remedy {
    GIVE_PASSWORD("load it with its password"),
    CHECK_PASSWORD("check the password that was given"),
    LOAD_PEM("load PEM files as a certificate, a key and a CA"),
    OR_LOAD_PEM("or load a certificate, a key and a CA from PEM files"),
    CERTIFY_HOST("or issue its certificate for the host"),
    CHECK_NAME_LIST("check where the list of names comes from"),
    SEPARATE_BY_LINES("read it as one name on each line"),
    SEPARATE_BY_NUL("read it as a NUL-separated list"),
    SEND_SECURE("send everything over TLS"),
    REQUIRE_SECURE("requires TLS for every byte"),
    ADVERTISE("have it advertise its own address"),
    NO_COMPRESSION("turn compression off"),
    UNSAFE_LINKS("a receiver that allows unsafe links keeps it"),
    RAISE_TIMEOUT("or allow a longer timeout"),
    TRUST_CA("add its CA to the trusted ones"),
    TRUST_PRIVATE_CA("and trust its CA if that is private"),
    GIVE_KEYS("give it a key and a certificate"),
    METRICS_PORT("give the metrics a free port"),
    ALLOW_GET("to let clients get files"),
    ALLOW_DELETE("to let clients delete"),
    RAISE_MAX_DELETE("raise the limit on deletions"),
    REMOVE_TREE("remove it recursively"),
    ALLOW_CLIENT("to add it to the allowed clients"),
    WRITE_CSV("or write the figures as CSV"),
    GIVE_JSON_LOG("give the JSON Lines of a send or a watch");

    private final String words;

    Remedy(String words) {
        this.words = words;
    }

    @Override
    public String toString() {
        return words;
    }
}
