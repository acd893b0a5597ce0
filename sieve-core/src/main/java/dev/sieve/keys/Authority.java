package dev.sieve.keys;

import static dev.sieve.keys.KeyFiles.usage;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.time.ZoneOffset.UTC;

import dev.sieve.SieveException;
import dev.sieve.internal.Internal;
import dev.sieve.internal.store.AtomicFile;
import dev.sieve.internal.text.Causes;
import dev.sieve.keys.Signer.Validity;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.jspecify.annotations.Nullable;

/**
 * A certificate authority in a folder. It writes each party a keystore with that party's key and the authority's
 * certificate, under the authority's own password. Threads and processes may share the folder.
 *
 * <p>A name has 1 to 64 letters, digits and {@code ._@-}, does not start with {@code .} or {@code -}, and is not
 * {@code ca}. A server has at most 100 hosts, besides the loopback ones that it always has.
 */
public final class Authority {
    /** The name of the revocation list in the authority's folder. */
    public static final String REVOCATION_LIST = "revoked.crl";

    private static final String OWN_KEYSTORE = "ca.p12";
    private static final String RECORD = "issued.pem";
    private static final String LOCK = ".lock";
    private static final List<String> FOUNDING_FILES = List.of(OWN_KEYSTORE, "server.p12", "client.p12", RECORD);
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_@][A-Za-z0-9._@-]{0,63}");

    /** A new certificate must work at once on a machine whose clock is behind. */
    private static final Duration BACKDATING = Duration.ofDays(1);

    private static final int AUTHORITY_YEARS = 10;
    private static final int LEAF_YEARS = 2;

    /** File locks keep out other processes, not other threads. */
    private static final Object THREADS = new Object();

    /** The side of a connection that a certificate is good for. */
    public enum Role {
        SERVER,
        CLIENT
    }

    /** A certificate that this authority issued; a client's has no {@code hosts}. */
    public record Issued(
            String name, Role role, BigInteger serial, Instant notAfter, boolean revoked, List<String> hosts) {}

    private interface Change {
        void apply() throws IOException, GeneralSecurityException;
    }

    private final Path dir;
    private final Signer signer;
    private final KeystoreWriter keystores;
    private final @Nullable Validity chosenValidity;

    private Authority(Path dir, Signer signer, KeystoreWriter keystores, @Nullable Validity chosenValidity) {
        this.dir = dir;
        this.signer = signer;
        this.keystores = keystores;
        this.chosenValidity = chosenValidity;
    }

    /**
     * Writes {@code ca.p12}, {@code server.p12} and {@code client.p12}, or none of them. Overwrites nothing.
     *
     * @param hosts the names and addresses by which clients will dial the server
     * @param password printable ASCII, or empty for none
     */
    public static Authority create(Path dir, List<String> hosts, char[] password) throws SieveException {
        GeneralNames serverNames = Hosts.withLoopback(hosts);
        if (!KeystoreReader.isPrintableAscii(password)) {
            throw usage("the password holds a character that Java's keystores cannot take; use printable ASCII");
        }
        try {
            KeyPair keys = Signer.newKeys();
            Signer signer = Signer.selfSigned(keys, fromNow(AUTHORITY_YEARS));
            Authority authority = new Authority(dir, signer, new KeystoreWriter(password), null);
            KeyFiles.createFolder(dir);
            authority.change(() -> authority.found(keys, serverNames));
            return authority;
        } catch (IOException | GeneralSecurityException e) {
            throw cannotWrite(dir, e);
        }
    }

    /** Opens the authority that {@link #create} left in {@code dir}. */
    public static Authority open(Path dir, char[] password) throws SieveException {
        Path file = dir.resolve(OWN_KEYSTORE);
        Credentials own = Credentials.load(file, password);
        X509Certificate certificate = own.chain().get(0);
        if (!Certificates.isAuthority(certificate)) {
            throw usage(file + " does not hold a certificate authority; use the folder that 'sieve keys init' made");
        }
        try {
            return new Authority(dir, new Signer(own.key(), certificate), new KeystoreWriter(password), null);
        } catch (GeneralSecurityException e) {
            throw usage("cannot use the password of " + file + "; use printable ASCII", e);
        }
    }

    /** Returns a view of this authority that issues certificates for this period, rather than for two years. */
    @Internal
    public Authority withValidity(Instant notBefore, Instant notAfter) {
        if (notAfter.isBefore(notBefore)) throw new IllegalArgumentException("the period ends before it starts");
        return new Authority(dir, signer, keystores, new Validity(notBefore, notAfter));
    }

    /** Writes {@code NAME.p12} for a client and returns its path. Earlier certificates of that name stay as they are. */
    public Path issueClient(String name) throws SieveException {
        Path file = keystoreOf(name);
        change(() -> issue(name, null));
        return file;
    }

    /** Writes {@code NAME.p12} for a server and returns its path. */
    public Path issueServer(String name, List<String> hosts) throws SieveException {
        Path file = keystoreOf(name);
        GeneralNames names = Hosts.withLoopback(hosts);
        change(() -> issue(name, names));
        return file;
    }

    /** Puts every certificate issued under {@code name} so far on the revocation list. Twice is the same as once. */
    public void revoke(String name) throws SieveException {
        change(() -> {
            List<X509Certificate> named = record().stream()
                    .filter(c -> Credentials.nameOf(c).equals(name))
                    .toList();
            if (named.isEmpty()) {
                throw usage(
                        "no certificate was issued under the name '" + name + "'; see 'sieve keys list " + dir + "'");
            }
            Revocations earlier = revocations();
            List<X509Certificate> live =
                    named.stream().filter(c -> !earlier.revokes(c)).toList();
            if (live.isEmpty()) return;
            byte[] list = signer.revoke(earlier.lists(), live, Instant.now());
            AtomicFile.replacePublic(
                    dir.resolve(REVOCATION_LIST), Pem.of(Pem.CRL, list).text().getBytes(US_ASCII));
        });
    }

    /** Returns every certificate issued so far, oldest first, wherever its keystore has gone. */
    public List<Issued> list() throws SieveException {
        Revocations revocations = revocations();
        return record().stream()
                .map(c -> new Issued(
                        Credentials.nameOf(c),
                        Certificates.mayActAs(c, true) ? Role.SERVER : Role.CLIENT,
                        c.getSerialNumber(),
                        c.getNotAfter().toInstant(),
                        revocations.revokes(c),
                        Hosts.of(c)))
                .toList();
    }

    private void found(KeyPair keys, GeneralNames serverNames) throws IOException, GeneralSecurityException {
        String nextStep = "choose another folder, or add a client with 'sieve keys issue'";
        for (String name : FOUNDING_FILES) checkAbsent(dir.resolve(name), nextStep);
        checkAbsent(dir.resolve(REVOCATION_LIST), nextStep);
        try {
            X509Certificate own = signer.certificate();
            AtomicFile.createSecret(dir.resolve(OWN_KEYSTORE), keystores.write("ca", keys, own, own));
            issue("server", serverNames);
            issue("client", null);
        } catch (IOException | GeneralSecurityException e) {
            for (String name : FOUNDING_FILES) Files.deleteIfExists(dir.resolve(name));
            throw e;
        }
    }

    private void issue(String name, @Nullable GeneralNames hosts) throws IOException, GeneralSecurityException {
        Path file = keystoreOf(name);
        checkAbsent(file, "choose another name, or move that file away to issue this name again");
        KeyPair keys = Signer.newKeys();
        X509Certificate certificate = signer.certify(name, keys.getPublic(), hosts, validity());
        // On record before its key exists on disk, so that no crash leaves a certificate that cannot be revoked.
        addToRecord(certificate);
        AtomicFile.createSecret(file, keystores.write(name, keys, certificate, signer.certificate()));
    }

    private Validity validity() throws SieveException {
        if (chosenValidity != null) return chosenValidity;
        Instant end = signer.certificate().getNotAfter().toInstant();
        if (end.isBefore(Instant.now())) {
            throw usage("the authority in " + dir + " expired on " + end + "; make a new one with 'sieve keys init'");
        }
        Validity usual = fromNow(LEAF_YEARS);
        return usual.notAfter().isAfter(end) ? new Validity(usual.notBefore(), end) : usual;
    }

    private void addToRecord(X509Certificate certificate) throws IOException, GeneralSecurityException {
        List<X509Certificate> all = new ArrayList<>(record());
        all.add(certificate);
        StringBuilder text = new StringBuilder();
        for (X509Certificate each : all)
            text.append(Pem.of(Pem.CERTIFICATE, each.getEncoded()).text());
        if (text.length() > KeyFiles.MAX_LIST_MIB << 20) {
            throw usage(dir.resolve(RECORD) + " is full; remove the certificates in it that have expired");
        }
        AtomicFile.replaceSecret(dir.resolve(RECORD), text.toString().getBytes(US_ASCII));
    }

    private List<X509Certificate> record() throws SieveException {
        Path file = dir.resolve(RECORD);
        try {
            return Files.notExists(file)
                    ? List.of()
                    : Pem.certificates(Pem.parse(KeyFiles.read(file, KeyFiles.MAX_LIST_MIB)));
        } catch (IOException e) {
            throw damaged(file, e);
        }
    }

    private Revocations revocations() throws SieveException {
        Path file = dir.resolve(REVOCATION_LIST);
        if (Files.notExists(file)) return Revocations.NONE;
        try {
            Revocations list =
                    Revocations.parse(KeyFiles.read(file, KeyFiles.MAX_LIST_MIB), List.of(signer.certificate()));
            if (!list.isVerified()) throw new IOException("it is not signed by this authority");
            return list;
        } catch (IOException e) {
            throw damaged(file, e);
        }
    }

    /** Runs alone, or one of two revocations at once would be lost. */
    private void change(Change change) throws SieveException {
        synchronized (THREADS) {
            try (FileChannel lock = KeyFiles.openLock(dir.resolve(LOCK));
                    FileLock held = lock.lock()) {
                change.apply();
            } catch (IOException | GeneralSecurityException e) {
                throw cannotWrite(dir, e);
            }
        }
    }

    private Path keystoreOf(String name) throws SieveException {
        if (!NAME.matcher(name).matches() || name.equalsIgnoreCase("ca")) {
            throw usage("'" + name + "' cannot name a certificate; use 1 to 64 of A-Z a-z 0-9 . _ @ -, not starting"
                    + " with . or -, and not 'ca'");
        }
        return dir.resolve(name + ".p12");
    }

    private static Validity fromNow(int years) {
        Instant now = Instant.now();
        return new Validity(
                now.minus(BACKDATING), now.atOffset(UTC).plusYears(years).toInstant());
    }

    private static void checkAbsent(Path file, String nextStep) throws SieveException {
        if (Files.exists(file, NOFOLLOW_LINKS)) throw usage(file + " exists already; " + nextStep);
    }

    private static SieveException damaged(Path file, IOException e) {
        return usage("cannot use " + file + ": " + Causes.of(e) + "; restore it from a backup", e);
    }

    private static SieveException cannotWrite(Path dir, Exception e) {
        if (e instanceof SieveException explained) return explained;
        return usage("cannot write keys in " + dir + ": " + Causes.of(e) + "; give a folder that you can write to", e);
    }
}
