package dev.sieve.cli.output;

import dev.sieve.internal.text.Remedy;

/** Rewords the libraries' advice with the command's flags. It works on text, because a server's advice arrives as text. */
final class FlagAdvice {
    private FlagAdvice() {}

    static String reword(String message) {
        String reworded = message;
        for (Remedy remedy : Remedy.values()) reworded = reworded.replace(remedy.toString(), withFlags(remedy));
        return reworded;
    }

    private static String withFlags(Remedy remedy) {
        return switch (remedy) {
            case GIVE_PASSWORD -> "give it with --password-file or SIEVE_KEYSTORE_PASSWORD";
            case CHECK_PASSWORD -> "check --password-file or SIEVE_KEYSTORE_PASSWORD";
            case LOAD_PEM -> "give PEM files with --cert, --key and --ca";
            case OR_LOAD_PEM -> "or use --cert, --key and --ca";
            case CERTIFY_HOST -> "or make its keys with --host";
            case CHECK_NAME_LIST -> "check --files-from";
            case SEPARATE_BY_LINES -> "leave out --from0";
            case SEPARATE_BY_NUL -> "add --from0";
            case SEND_SECURE -> "send with --secure-only";
            case REQUIRE_SECURE -> "requires everything to be encrypted (--require-secure)";
            case ADVERTISE -> "serve with --advertise";
            case NO_COMPRESSION -> "leave out --compress";
            case UNSAFE_LINKS -> "-a keeps it on a server or as root, and so does a receiver with --unsafe-links";
            case RAISE_TIMEOUT -> "or raise --timeout";
            case TRUST_CA -> "give its CA with --ca or --keys";
            case TRUST_PRIVATE_CA -> "with --ca if its CA is private";
            case GIVE_KEYS -> "give --keys FILE";
            case METRICS_PORT -> "give --metrics a free port";
            case ALLOW_GET -> "to serve with --allow-get";
            case ALLOW_DELETE -> "to serve with --allow-delete";
            case RAISE_MAX_DELETE -> "raise --max-delete";
            case REMOVE_TREE -> "add --recursive";
            case ALLOW_CLIENT -> "to --allow it";
            case WRITE_CSV -> "or use --csv";
            case GIVE_JSON_LOG -> "give what send or watch printed with --json";
        };
    }
}
