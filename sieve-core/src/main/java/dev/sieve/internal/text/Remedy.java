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
    SEPARATE_BY_NUL("read it as a NUL-separated list");

    private final String words;

    Remedy(String words) {
        this.words = words;
    }

    @Override
    public String toString() {
        return words;
    }
}
