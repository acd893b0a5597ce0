package dev.sieve.keys;

import static dev.sieve.keys.Tools.NO_PASSWORD;
import static dev.sieve.keys.Tools.assertUsage;
import static dev.sieve.keys.Tools.openssl;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sieve.keys.Authority.Issued;
import dev.sieve.keys.Authority.Role;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.Security;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AuthorityTest {
    @TempDir
    Path dir;

    @Test
    void keysArePrivateAndShareOneAuthority() throws Exception {
        Path keys = dir.resolve("new/keys");
        Authority.create(keys, List.of(), NO_PASSWORD);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(keys)))
                .isEqualTo("rwx------");
        for (String name : List.of("ca", "server", "client")) {
            Path file = keys.resolve(name + ".p12");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .isEqualTo("rw-------");
            Credentials credentials = Credentials.load(file);
            assertThat(credentials.trusted())
                    .isEqualTo(Credentials.load(keys.resolve("ca.p12")).chain());
            credentials.checkValid(Instant.now().minus(Duration.ofHours(23)));
            credentials.checkValid(Instant.now().plus(Duration.ofDays(729)));
        }
        assertThat(Security.getProvider("BC")).isNull();
    }

    @Test
    void otherToolsReadWhatIsWritten() throws Exception {
        Authority.create(dir, List.of(), NO_PASSWORD).revoke("client");
        assertThat(openssl(dir, "pkcs12 -in server.p12 -passin pass: -info -nodes -out server.pem"))
                .contains("MAC: sha256, Iteration 1\n", "AES-256-CBC, Iteration 1,");
        assertThat(Files.readString(dir.resolve("server.pem"))).containsOnlyOnce("BEGIN PRIVATE KEY");
        openssl(dir, "pkcs12 -in ca.p12 -passin pass: -nokeys -out ca.pem");
        assertThat(
                        openssl(
                                dir,
                                "verify -x509_strict -purpose sslserver -verify_ip ::1 -CAfile ca.pem -crl_check -CRLfile revoked.crl server.pem"))
                .contains("OK");
        assertThat(Tools.run(dir, Tools.jdk("keytool"), "-list", "-keystore", "client.p12", "-storepass", ""))
                .contains("PrivateKeyEntry", "trustedCertEntry");
    }

    @Test
    void aPasswordIsStretchedAndRequired() throws Exception {
        Authority.create(dir, List.of(), "hunter2".toCharArray());
        Path client = dir.resolve("client.p12");
        assertThat(Credentials.load(client, "hunter2".toCharArray()).name()).isEqualTo("client");
        assertUsage(() -> Credentials.load(client), "needs a password");
        assertUsage(() -> Credentials.load(client, "hunter3".toCharArray()), "wrong password");
        assertThat(openssl(dir, "pkcs12 -in client.p12 -passin pass:hunter2 -info -noout"))
                .contains("MAC: sha256, Iteration 600000", "AES-256-CBC, Iteration 600000");
        assertUsage(() -> Authority.create(dir.resolve("other"), List.of(), "pässword".toCharArray()), "ASCII");
    }

    @Test
    void theSignThatSpoilsAHostNameIsNamed() {
        assertUsage(() -> Authority.create(dir, List.of("my_host"), NO_PASSWORD), "an underscore", "IP address");
        assertUsage(() -> Authority.create(dir, List.of("a.example,b.example"), NO_PASSWORD), "holds ','");
    }

    @Test
    void hostsAreNormalisedAndIncludeLoopback() throws Exception {
        List<String> hosts =
                List.of("Files.Example.", "bücher.example", "*.a.example", "192.0.2.7", "[2001:db8::1]", "localhost");
        assertThat(Authority.create(dir, hosts, NO_PASSWORD).list().get(0).hosts())
                .containsExactly(
                        "files.example",
                        "xn--bcher-kva.example",
                        "*.a.example",
                        "localhost",
                        "192.0.2.7",
                        "2001:db8::1",
                        "127.0.0.1",
                        "::1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                ".",
                "*",
                "a b",
                "a..b",
                "-a",
                "host:7000",
                "abc:7000",
                "1.2.3",
                "1.2.3.256",
                "01.2.3.4",
                "1::2::3",
                "10.0.0.0/8",
                "a\nb"
            })
    void aBadHostLeavesNothing(String host) {
        assertUsage(() -> Authority.create(dir.resolve("keys"), List.of(host), NO_PASSWORD), "is not a host name");
        assertThat(dir).isEmptyDirectory();
    }

    @Test
    void namesAreChecked() throws Exception {
        Authority authority = Authority.create(dir, List.of(), NO_PASSWORD);
        for (String bad : List.of("", "ca", "CA", ".a", "-a", "../a", "a/b", "a\n", "a,O=b", "a".repeat(65))) {
            assertUsage(() -> authority.issueClient(bad), "cannot name a certificate");
        }
        for (String good : List.of("a", "Ann_B.c-d@example.org", "a".repeat(64))) {
            assertThat(Credentials.load(authority.issueClient(good)).name()).isEqualTo(good);
        }
    }

    @Test
    void nothingIsOverwritten() throws Exception {
        Authority authority = Authority.create(dir, List.of(), NO_PASSWORD);
        byte[] before = Files.readAllBytes(dir.resolve("client.p12"));
        assertUsage(() -> Authority.create(dir, List.of(), NO_PASSWORD), "exists already");
        assertUsage(() -> authority.issueClient("client"), "exists already");
        assertThat(dir.resolve("client.p12")).hasBinaryContent(before);
        assertThat(authority.list()).hasSize(2);
    }

    @Test
    void revocationCoversEarlierCertificatesOnly() throws Exception {
        Authority.create(dir, List.of(), NO_PASSWORD);
        Authority authority = Authority.open(dir, NO_PASSWORD);
        Files.delete(authority.issueClient("ann"));
        Files.delete(authority.issueClient("ann"));
        authority.revoke("ann");
        byte[] list = Files.readAllBytes(dir.resolve("revoked.crl"));
        authority.revoke("ann");
        assertThat(dir.resolve("revoked.crl")).hasBinaryContent(list);
        authority.issueClient("ann");
        assertThat(authority.list())
                .extracting(Issued::name, Issued::role, Issued::revoked)
                .containsExactly(
                        tuple("server", Role.SERVER, false),
                        tuple("client", Role.CLIENT, false),
                        tuple("ann", Role.CLIENT, true),
                        tuple("ann", Role.CLIENT, true),
                        tuple("ann", Role.CLIENT, false));
        assertUsage(() -> authority.revoke("bob"), "no certificate", "bob");
    }

    @Test
    void aDamagedListIsNotReplacedByAShorterOne() throws Exception {
        Authority authority = Authority.create(dir, List.of(), NO_PASSWORD);
        Files.writeString(dir.resolve("revoked.crl"), "junk");
        assertUsage(() -> authority.revoke("client"), "revoked.crl", "backup");
        assertThat(dir.resolve("revoked.crl")).hasContent("junk");
    }

    @Test
    void concurrentChangesAreAllKept() throws Exception {
        Authority authority = Authority.create(dir, List.of(), NO_PASSWORD);
        List<Callable<Path>> changes = new ArrayList<>();
        for (String name : List.of("a", "b", "c", "d")) {
            changes.add(() -> {
                Path file = authority.issueClient(name);
                authority.revoke(name);
                return file;
            });
        }
        ExecutorService threads = Executors.newCachedThreadPool();
        for (Future<Path> file : threads.invokeAll(changes))
            assertThat(file.get()).exists();
        threads.shutdown();
        assertThat(authority.list()).filteredOn(Issued::revoked).hasSize(4);
    }
}
