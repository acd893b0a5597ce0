package dev.sieve.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.sieve.SieveException;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.function.Executable;

/** Runs the programs with which people make and inspect keys. */
final class Tools {
    static final char[] NO_PASSWORD = {};

    private Tools() {}

    static String openssl(Path dir, String arguments) throws Exception {
        return run(dir, ("openssl " + arguments).split(" "));
    }

    static String run(Path dir, String... command) throws Exception {
        Process process;
        try {
            process = new ProcessBuilder(command)
                    .directory(dir.toFile())
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException e) {
            return abort(command[0] + " is not installed");
        }
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    static String jdk(String program) {
        return Path.of(System.getProperty("java.home"), "bin", program).toString();
    }

    /** Makes NAME.key and NAME.pem, self-signed if there is no issuer. */
    static void certify(Path dir, String name, String subject, String issuer, boolean authority) throws Exception {
        openssl(
                dir,
                "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -keyout " + name + ".key -out " + name
                        + ".pem -subj " + subject + " -addext basicConstraints=CA:" + authority
                        + (issuer == null ? "" : " -CA " + issuer + ".pem -CAkey " + issuer + ".key"));
    }

    static void assertUsage(Executable action, String... words) {
        SieveException failure = assertThrows(SieveException.class, action);
        assertThat(failure.kind()).isEqualTo(SieveException.Kind.USAGE);
        assertThat(failure.getMessage()).contains(words).contains("; ").doesNotContain("\n", "Exception");
    }
}
