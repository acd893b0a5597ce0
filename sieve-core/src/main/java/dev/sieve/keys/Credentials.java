package dev.sieve.keys;

import static dev.sieve.keys.KeyFiles.usage;

import dev.sieve.SieveException;
import dev.sieve.internal.Internal;
import dev.sieve.internal.text.Printable;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;

/**
 * One party's private key, its certificate chain, and the authorities that it trusts. Immutable.
 *
 * <p>Loading shows that the key is RSA or EC and belongs to the certificate. Whether anyone trusts that certificate is
 * for the peer to decide. No file may be larger than 1 MiB.
 */
public final class Credentials {
    private final Path source;
    private final PrivateKey key;
    private final List<X509Certificate> chain;
    private final Trust ofServers;
    private final Trust ofClients;

    Credentials(Path source, PrivateKey key, List<X509Certificate> chain, Trust ofServers, Trust ofClients) {
        this.source = source;
        this.key = key;
        this.chain = List.copyOf(chain);
        this.ofServers = ofServers;
        this.ofClients = ofClients;
    }

    /** Reads a PKCS#12 keystore that has no password. */
    public static Credentials load(Path keystore) throws SieveException {
        return load(keystore, new char[0]);
    }

    /**
     * Reads a PKCS#12 keystore that holds one key. A client trusts the keystore's trusted entries or, if there are
     * none, the authority at the end of the key's chain. A server trusts only trusted entries. It leaves out public
     * authorities and those related to its own chain, unless the alias starts with {@code clients} or the entry is the
     * {@link Authority} that issued the keystore.
     *
     * @param password empty if there is none; it is not kept
     */
    public static Credentials load(Path keystore, char[] password) throws SieveException {
        return KeystoreReader.read(keystore, password);
    }

    /**
     * Reads PEM files, of which {@code cert} and {@code key} may be the same one.
     *
     * @param cert the certificate and any intermediates
     * @param ca every authority to trust, for the uses that OpenSSL's trust settings in it allow
     * @param password the key's, or empty if there is none; it is not kept
     */
    public static Credentials fromPem(Path cert, Path key, Path ca, char[] password) throws SieveException {
        return PemCredentials.read(cert, key, ca, password);
    }

    /** Reads the authorities in a PEM file that may vouch for servers, of which there is at least one. */
    @Internal
    public static List<X509Certificate> authoritiesIn(Path ca) throws SieveException {
        return checkedForServers(PemCredentials.trust(ca, true), ca).authorities();
    }

    /** Returns the common name, else the first DNS name, else the whole subject. Escape it before printing. */
    @Internal
    public static String nameOf(X509Certificate certificate) {
        String common = Certificates.commonName(certificate);
        if (common != null) return common;
        List<String> hosts = Certificates.alternativeNames(certificate, Certificates.DNS_NAME);
        return hosts.isEmpty() ? certificate.getSubjectX500Principal().getName() : hosts.get(0);
    }

    @Internal
    public PrivateKey key() {
        return key;
    }

    /** Returns the key's certificate, then its issuers. */
    public List<X509Certificate> chain() {
        return chain;
    }

    /** Returns the authorities whose certificates a peer may show; never empty. */
    public List<X509Certificate> trusted() {
        return Stream.concat(ofServers.authorities().stream(), ofClients.authorities().stream())
                .distinct()
                .toList();
    }

    /** Returns whose word this party takes for a server. */
    @Internal
    public Trust trustForServers() throws SieveException {
        return checkedForServers(ofServers, source);
    }

    /** Returns whose word this party takes for a client. */
    @Internal
    public Trust trustForClients() throws SieveException {
        if (!ofClients.authorities().isEmpty()) return ofClients;
        throw usage(source + " comes with no CA that is marked as trusted for clients, and a server does not assume"
                + " that its own issuer or a public CA is; name the clients' CA in a keystore with"
                + " 'keytool -importcert -alias " + ClientAuthorities.ALIAS + " -file CA.pem -keystore FILE',"
                + " or add it to the PEM file of CAs");
    }

    private static Trust checkedForServers(Trust trust, Path file) throws SieveException {
        if (!trust.authorities().isEmpty()) return trust;
        throw usage(file + " comes with no CA that is marked as trusted for servers;"
                + " add their CA to the PEM file of CAs");
    }

    /** Returns the name by which peers know this party, as in logs. Escape it before printing. */
    public String name() {
        return nameOf(chain.get(0));
    }

    /** Refuses a chain that is out of date. The message gives both times, as the fault may be the clock's. */
    @Internal
    public void checkValid(Instant now) throws SieveException {
        for (X509Certificate certificate : chain) {
            Instant notBefore = certificate.getNotBefore().toInstant();
            Instant notAfter = certificate.getNotAfter().toInstant();
            if (now.isBefore(notBefore)) {
                throw outOfDate(certificate, "is not valid before " + notBefore, now, "check this machine's clock");
            }
            if (now.isAfter(notAfter)) {
                String command = Certificates.isAuthority(certificate) ? "init" : "issue";
                String renew = "get a new one from your CA or 'sieve keys " + command + "'";
                throw outOfDate(certificate, "expired on " + notAfter, now, renew + ", or check this machine's clock");
            }
        }
    }

    /** Catches the wrong file here, where it can be named; the peer would only break off the handshake. */
    @Internal
    public void checkUsableAs(boolean server) throws SieveException {
        X509Certificate own = chain.get(0);
        boolean authority = Certificates.isAuthority(own);
        if (!authority && Certificates.mayActAs(own, server)) return;
        String role = server ? "server" : "client";
        String holds = authority
                ? "the certificate authority's key, which only signs certificates"
                : Certificates.mayActAs(own, !server)
                        ? "a " + (server ? "client" : "server") + "'s certificate"
                        : "a certificate that is not meant for TLS";
        throw usage(source + " holds " + holds + "; use " + role + ".p12, or another certificate issued for a " + role);
    }

    @Override
    public String toString() {
        return Printable.of(name() + " (" + source + ")");
    }

    private SieveException outOfDate(X509Certificate certificate, String fault, Instant now, String nextStep) {
        String message = "the certificate '" + nameOf(certificate) + "' in " + source + " " + fault + " and it is now "
                + now.truncatedTo(ChronoUnit.SECONDS) + "; " + nextStep;
        return new SieveException(SieveException.Kind.REFUSED, Printable.of(message));
    }
}
