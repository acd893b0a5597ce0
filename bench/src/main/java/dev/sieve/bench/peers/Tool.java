package dev.sieve.bench.peers;

import static dev.sieve.bench.process.Programs.words;

import dev.sieve.bench.process.Programs;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A contender: a client's command, and the server that it talks to. */
enum Tool {
    SIEVE_MARKED(Service.SIEVE),
    SIEVE_SECURE(Service.SIEVE),
    SCP(Service.SSH, "scp"),
    RSYNC_SSH(Service.SSH, "rsync"),
    RSYNC_SSH_FSYNC(Service.SSH, "rsync"),
    RSYNC_DAEMON(Service.RSYNC),
    RSYNC_DAEMON_FSYNC(Service.RSYNC),
    RCLONE(Service.RCLONE),
    TCP(Service.TCP),
    SIEVE_MARKED_NOAES(Service.SIEVE_WITHOUT_AES),
    SIEVE_SECURE_NOAES(Service.SIEVE_WITHOUT_AES),
    SCP_CHACHA(Service.SSH, "scp"),
    SIEVE_SSH(Service.SSH),
    SIEVE_MARKED_128M(Service.SIEVE_IN_SMALL_HEAP),
    SIEVE_GET(Service.SIEVE_FOR_GETS),
    SIEVE_MARKED_BASELINE(Service.BASELINE),
    SIEVE_SECURE_BASELINE(Service.BASELINE),
    SIEVE_GET_BASELINE(Service.BASELINE_FOR_GETS);

    private static final String AES = "aes128-gcm@openssh.com";
    private static final String CHACHA = "chacha20-poly1305@openssh.com";

    private final Service service;
    private final String client;

    Tool(Service service) {
        this(service, "");
    }

    Tool(Service service, String client) {
        this.service = service;
        this.client = client;
    }

    Service service() {
        return service;
    }

    /** Returns the programs that it needs and this machine lacks. */
    List<String> missing() {
        return Programs.missing(Stream.concat(service.programs().stream(), Stream.of(client))
                .filter(name -> !name.isEmpty())
                .toList());
    }

    /** In tmpfs a sync does nothing, so there these would repeat their plain forms. */
    boolean onlyForDisk() {
        return this == RSYNC_SSH_FSYNC || this == RSYNC_DAEMON_FSYNC;
    }

    /** Returns the command, run in the site's folder, that copies {@code source} into the inbox. */
    List<String> command(Site site, int port, Path source) {
        String host = site.network().serverAddress();
        String server = host + ":" + port;
        String sieve = "%s send %s sieve://%s/ --keys keys/client.p12";
        String rsync = onlyForDisk() ? "rsync -a --fsync" : "rsync -a";
        return switch (this) {
            case SIEVE_MARKED, SIEVE_MARKED_NOAES, SIEVE_MARKED_128M, SIEVE_MARKED_BASELINE ->
                words(sieve + " --marked", site.launcher(service), source, server);
            case SIEVE_SECURE, SIEVE_SECURE_NOAES, SIEVE_SECURE_BASELINE ->
                words(sieve, site.launcher(service), source, server);
            case SIEVE_GET, SIEVE_GET_BASELINE ->
                words(
                        "%s get sieve://%s inbox/ --keys keys/client.p12",
                        site.launcher(service), server + "/" + source.getFileName());
            case SIEVE_SSH ->
                words(
                        "%s send %s peer:%s/ -e %s --sieve-path %s",
                        site.launcher(service),
                        source,
                        site.inbox(),
                        "ssh -F ssh_config",
                        "'" + site.launcher(service) + "'");
            case SCP, SCP_CHACHA ->
                words("scp -F ssh_config -r -c %s %s peer:%s/", this == SCP ? AES : CHACHA, source, site.inbox());
            case RSYNC_SSH, RSYNC_SSH_FSYNC ->
                words(rsync + " -e %s %s peer:%s/", "ssh -F ssh_config -c " + AES, source, site.inbox());
            case RSYNC_DAEMON, RSYNC_DAEMON_FSYNC ->
                words(rsync + " --port=%s %s %s/", port, source, host + "::" + site.token());
            case RCLONE ->
                words(
                        "rclone copy %s :webdav: --webdav-url https://%s"
                                + " --ca-cert tls.pem --client-cert tls.pem --client-key tls.key",
                        source, server);
            // It reads from the socket too, so that it ends only when the server has written all and closed.
            case TCP ->
                words("socat -b%s -t600 OPEN:%s,rdonly!!STDOUT TCP4:%s", Service.SOCAT_BUFFER_BYTES, source, server);
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
