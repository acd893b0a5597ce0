package dev.sieve.bench.peers;

import static dev.sieve.bench.process.Programs.words;

import dev.sieve.bench.process.Programs;
import dev.sieve.keys.Authority;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A kind of server. Each listens on the site's own address alone, with keys that are made for the run. */
enum Service {
    SIEVE,
    SIEVE_WITHOUT_AES,
    SIEVE_IN_SMALL_HEAP,
    SIEVE_FOR_GETS,
    BASELINE,
    BASELINE_FOR_GETS,
    SSH("sshd", "ssh", "ssh-keygen"),
    RSYNC("rsync"),
    RCLONE("rclone", "openssl"),
    TCP("socat");

    static final int SOCAT_BUFFER_BYTES = 256 * 1024;

    /** Hides AES-NI, PCLMULQDQ and their vector forms from OpenSSL and BoringSSL; see OPENSSL_ia32cap(3). */
    private static final String NO_AES_INSTRUCTIONS = "~0x200000200000000:~0x60000000000";

    private final String programs;

    Service(String... programs) {
        this.programs = String.join(" ", programs);
    }

    List<String> programs() {
        return isSieve() ? List.of() : words(programs);
    }

    boolean isSieve() {
        return programs.isEmpty();
    }

    boolean isBaseline() {
        return this == BASELINE || this == BASELINE_FOR_GETS;
    }

    boolean isForGets() {
        return this == SIEVE_FOR_GETS || this == BASELINE_FOR_GETS;
    }

    /** Gives a server or its client the environment in which both run. */
    ProcessBuilder configure(ProcessBuilder program) {
        Map<String, String> environment = program.environment();
        if (this == SIEVE_WITHOUT_AES) {
            environment.put("OPENSSL_ia32cap", NO_AES_INSTRUCTIONS);
            environment.merge("JAVA_OPTS", " -Dsieve.aes=false", String::concat);
        }
        if (this == SIEVE_IN_SMALL_HEAP) environment.merge("JAVA_OPTS", " -Xmx128m", String::concat);
        return program;
    }

    /** Writes what the server needs into the site's folder, and returns the command that runs it there. */
    List<String> prepare(Site site, int port) throws IOException {
        return switch (this) {
            case SIEVE, SIEVE_WITHOUT_AES, SIEVE_IN_SMALL_HEAP, SIEVE_FOR_GETS, BASELINE, BASELINE_FOR_GETS ->
                sieve(site, port);
            case SSH -> sshd(site, port);
            case RSYNC -> rsyncd(site, port);
            case RCLONE -> rclone(site, port);
            case TCP ->
                words(
                        "socat -u -b%s TCP4-LISTEN:%s,reuseaddr,fork CREATE:inbox/%s",
                        SOCAT_BUFFER_BYTES, port + ",bind=" + site.network().serverAddress(), Workload.NAME);
        };
    }

    private List<String> sieve(Site site, int port) throws IOException {
        String address = site.network().serverAddress();
        if (!Files.exists(site.file("keys"))) Authority.create(site.file("keys"), List.of(address), new char[0]);
        // It may have to build and to archive its classes, which takes longer than a start.
        site.run(words(isBaseline() ? "%s --version" : "%s --prepare", site.launcher(this)));
        return words(
                "%s serve %s --keys keys/server.p12 --listen %s" + (isForGets() ? " --allow-get" : ""),
                site.launcher(this),
                isForGets() ? site.sources() : site.inbox(),
                address + ":" + port);
    }

    private static List<String> sshd(Site site, int port) throws IOException {
        for (String key : List.of("host", "user")) site.run(words("ssh-keygen -q -t ed25519 -N %s -f %s", "", key));
        Files.writeString(site.file("known_hosts"), "peer " + Files.readString(site.file("host.pub")));
        // A home of its own, or the account's shell start-up files would count against rsync.
        Files.writeString(site.file("sshd_config"), """
                ListenAddress %3$s:%1$d
                HostKey "%2$s/host"
                AuthorizedKeysFile "%2$s/user.pub"
                AuthenticationMethods publickey
                DisableForwarding yes
                StrictModes no
                PidFile none
                PermitUserRC no
                SetEnv "HOME=%2$s"
                Subsystem sftp internal-sftp
                """.formatted(
                        port, site.file(""), site.network().serverAddress()));
        Files.writeString(site.file("ssh_config"), """
                HostName %s
                Port %d
                HostKeyAlias peer
                UserKnownHostsFile known_hosts
                IdentityFile user
                IdentitiesOnly yes
                IdentityAgent none
                BatchMode yes
                """.formatted(site.network().serverAddress(), port));
        // As root, sshd insists on this empty folder, which its service would make.
        if (isRoot(site)) Files.createDirectories(Path.of("/run/sshd"));
        return words("%s -D -e -f %s", Programs.find("sshd").orElseThrow(), site.file("sshd_config"));
    }

    private static List<String> rsyncd(Site site, int port) throws IOException {
        // The daemon asks for no password, so the name of its module is one.
        Files.writeString(site.file("rsyncd.conf"), """
                use chroot = no
                reverse lookup = no
                log file = %s
                [%s]
                path = %s
                list = no
                read only = no
                %s
                """.formatted(
                        site.file("rsyncd.log"), site.token(), site.inbox(), isRoot(site) ? "uid = 0\ngid = 0" : ""));
        return words(
                "rsync --daemon --no-detach --config=%s --address=%s --port=%s",
                site.file("rsyncd.conf"), site.network().serverAddress(), port);
    }

    private static List<String> rclone(Site site, int port) throws IOException {
        site.run(words(
                "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
                        + " -subj /CN=bench -addext subjectAltName=IP:%s -keyout tls.key -out tls.pem",
                site.network().serverAddress()));
        return words(
                "rclone serve webdav inbox --addr %s --cert tls.pem --key tls.key --client-ca tls.pem"
                        + " --dir-cache-time 0s",
                site.network().serverAddress() + ":" + port);
    }

    private static boolean isRoot(Site site) throws IOException {
        return Files.getAttribute(site.file(""), "unix:uid").equals(0);
    }
}
