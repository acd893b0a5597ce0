package dev.sieve.bench.thesis;

import dev.sieve.internal.transport.Transport;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.security.Security;
import java.util.List;

/** The link and the cipher. TLS 1.2 and its old suites exist here alone, out of reach of the sieve command. */
public enum Setting {
    TODAY("TLS 1.3", 0, "TLS_AES_(128|256)_GCM_.*|TLS_CHACHA20_.*"),
    DES("3DES-CBC, TLS 1.2", 100, "TLS_ECDHE_ECDSA_WITH_3DES_EDE_CBC_SHA"),
    AES("AES-256-CBC, TLS 1.2", 100, "TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA");

    private static final String DISABLED = "jdk.tls.disabledAlgorithms";

    private final String label;
    private final int megabits;
    private final String suites;

    Setting(String label, int megabits, String suites) {
        this.label = label;
        this.megabits = megabits;
        this.suites = suites;
    }

    /** Returns the rate of an arm's link in Mbit/s, or 0 if it is not shaped. */
    int megabits(Arm arm) {
        return arm.megabits() > 0 ? arm.megabits() : megabits;
    }

    String describe(Arm arm) {
        return label + ", " + (megabits(arm) == 0 ? "unshaped" : megabits(arm) + " Mbit/s");
    }

    /** For 3DES this must come before the JVM's first use of TLS, which reads the list of what is disabled once. */
    Transport transport() {
        Transport best = Transport.best();
        if (this == TODAY) return best;
        if (this == DES)
            Security.setProperty(DISABLED, Security.getProperty(DISABLED).replace("3DES_EDE_CBC", "NULL"));
        // The thesis used the JDK's TLS too, and BoringSSL has no 3DES for EC keys.
        return new Transport(
                best.nativeAllowed(),
                best.fastAes(),
                tls -> tls.sslProvider(SslProvider.JDK).protocols("TLSv1.2").ciphers(List.of(suites)));
    }

    void check(String negotiated) throws IOException {
        if (!negotiated.matches(suites)) throw new IOException("TLS chose [" + negotiated + "] and not " + suites);
    }
}
