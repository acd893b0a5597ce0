package dev.sieve.client;

import dev.sieve.SieveException;
import dev.sieve.SieveException.Kind;
import dev.sieve.internal.protocol.Faults;
import dev.sieve.internal.text.Causes;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Puts the ways in which ssh ends into words that say what to do. Its status and its text are all there is to go by. */
final class SshFailures {
    /** Any other status is that of the far command. */
    private static final int SSH_FAILED = 255;

    private static final int NOT_EXECUTABLE = 126;
    private static final int NOT_FOUND = 127;

    /** Above this, a status stands for a signal. */
    private static final int SIGNALLED = 128;

    private static final Pattern TOO_OLD =
            Pattern.compile("there is no command " + SshLogin.FAR_COMMAND + "|unknown options?: '--stdio'");
    private static final Pattern NO_COMMAND = Pattern.compile("command not found");
    private static final Pattern HOST_KEY = Pattern.compile("host key verification failed");
    private static final Pattern LOGIN = Pattern.compile(
            "permission denied \\(|authentication fail|no supported authentication|" + SshAskpass.REFUSAL);
    private static final Pattern ALGORITHMS = Pattern.compile("unable to negotiate");
    private static final Pattern OPTIONS = Pattern.compile(
            "bad configuration|bad port|bad owner or permissions|open user config|(unknown|illegal) option|^usage: |^command-line");

    private SshFailures() {}

    static SieveException notStarted(SshLogin login, IOException cause) {
        // The JDK's message is "error=2, No such file or directory", in one spelling or another.
        String why = Causes.of(cause.getCause() == null ? cause : cause.getCause())
                .replaceFirst("(?i).*error[=:] ?\\d+,? \\(?([^)]*)\\)?\\s*", "$1")
                .toLowerCase(Locale.ROOT);
        return new SieveException(
                Kind.USAGE,
                "cannot run " + login.localProgram() + ": " + why,
                "install an ssh client, or name one with -e",
                cause);
    }

    static SieveException strayText(SshLogin login, String text) {
        String printed = text.isBlank() ? "a blank line" : "\"" + text.strip() + "\"";
        return failure(
                Kind.OTHER,
                "the login at " + login.name() + " printed " + printed + " where Sieve should have answered",
                "make its login scripts, such as ~/.bashrc, print nothing when there is no terminal");
    }

    static SieveException noAnswer(SshLogin login, Duration limit) {
        return failure(
                Kind.CONNECTION,
                "no answer from " + login.name() + " over ssh in " + limit.toSeconds() + " s",
                "check that ssh to it works and that no login script waits for input, or raise --timeout");
    }

    /** Explains why ssh ended before Sieve had answered. */
    static SieveException beforeGreeting(SshLogin login, SshLogin.Use use, SshProcess.Ending ending) {
        String at = login.name();
        int status = ending.status();
        List<String> lines = ending.lines();
        if (status == SSH_FAILED) return ofSsh(at, use, ending);
        if (!find(TOO_OLD, lines).isEmpty()) {
            return failure(
                    Kind.REFUSED,
                    "the Sieve at " + at + " is too old to work over ssh",
                    "upgrade it there, or name a newer one with --sieve-path");
        }
        if (status == NOT_FOUND
                || status == NOT_EXECUTABLE
                || !find(NO_COMMAND, lines).isEmpty()) {
            String fault = status == NOT_EXECUTABLE ? " cannot be run at " : " was not found at ";
            return failure(
                    Kind.OTHER,
                    login.farProgram() + fault + at + said(ending.lastLine()),
                    "install Sieve there or, if it is not on the PATH of ssh commands, name it with --sieve-path");
        }
        if (status == SshProcess.RUNNING || status > SIGNALLED) return lost(login, ending);
        return failure(
                Kind.OTHER,
                "Sieve did not start at " + at + ", where the command ended with status " + status
                        + said(ending.lastLine()),
                "check that " + login.farProgram()
                        + " --version works there over ssh, and any forced command of the key");
    }

    private static SieveException ofSsh(String at, SshLogin.Use use, SshProcess.Ending ending) {
        String hostKey = find(HOST_KEY, ending.lines());
        String login = find(LOGIN, ending.lines());
        String algorithms = find(ALGORITHMS, ending.lines());
        String options = find(OPTIONS, ending.lines());
        if (!hostKey.isEmpty()) {
            return failure(
                    Kind.REFUSED,
                    "ssh does not trust the host key of " + at + said(hostKey),
                    "check the key's fingerprint with its admin, and log in once with ssh itself");
        }
        if (!login.isEmpty() && use != SshLogin.Use.FIRST) {
            return failure(
                    Kind.REFUSED,
                    "ssh cannot log in to " + at + " again without asking" + said(login),
                    "run it again to resume, or use a key that an agent holds");
        }
        if (!login.isEmpty()) {
            return failure(
                    Kind.REFUSED,
                    at + " refused the login" + said(login),
                    "check the user's name and key, until ssh itself can log in");
        }
        if (!algorithms.isEmpty())
            return failure(
                    Kind.REFUSED, "ssh and " + at + " share no algorithm" + said(algorithms), "upgrade the older");
        if (!options.isEmpty())
            return failure(Kind.USAGE, "ssh refused its options" + said(options), "check -e and ssh's config file");
        return failure(
                Kind.CONNECTION,
                "ssh cannot reach " + at + said(ending.lastLine()),
                "check the host and the port, and that sshd runs there");
    }

    static SieveException lost(SshLogin login, SshProcess.Ending ending) {
        int status = ending.status();
        String how = status == SshProcess.RUNNING ? " fell silent" : " ended with status " + status;
        String words = status == SSH_FAILED && !ending.lines().isEmpty() ? ": " + ending.lastLine() : "";
        return Faults.lost("ssh to " + login.name() + how + words);
    }

    /** Returns the last line that matches, or nothing. */
    private static String find(Pattern words, List<String> lines) {
        String found = "";
        for (String line : lines) {
            if (words.matcher(line.toLowerCase(Locale.ROOT)).find()) found = line;
        }
        return found;
    }

    private static String said(String line) {
        return line.isEmpty() ? "" : " (" + line + ")";
    }

    private static SieveException failure(Kind kind, String reason, String advice) {
        return new SieveException(kind, reason, advice, null);
    }
}
