package dev.sieve.bench.thesis;

import dev.sieve.TransferReport;
import dev.sieve.bench.Scratch;
import dev.sieve.bench.ShapedLink;
import dev.sieve.bench.Texts;
import dev.sieve.client.Selection;
import dev.sieve.client.SieveClient;
import dev.sieve.internal.transport.Transport;
import dev.sieve.keys.Authority;
import dev.sieve.keys.Credentials;
import dev.sieve.mark.Marking;
import dev.sieve.server.SieveServer;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The product's server and client in one JVM, with files in tmpfs. */
final class Testbed implements Closeable {
    private static final int PROBE_MEGABITS = 1000;

    /** The thesis's secrets are a whole number of bytes each; its shares are not. */
    private static final double SHARE_TOLERANCE = 0.001;

    private final Scratch scratch = new Scratch(Scratch.memory());
    private final Map<String, List<Path>> batches = new HashMap<>();
    private final Map<Integer, ShapedLink> links = new HashMap<>();
    private final Setting setting;
    private final Profile profile;
    private final Transport transport;
    private final Credentials clientKeys;
    private final Path inbox;
    private final SieveServer server;

    Testbed(Setting setting, Profile profile) throws IOException {
        this.setting = setting;
        this.profile = profile;
        transport = setting.transport();
        Path keys = scratch.path().resolve("keys");
        Authority.create(keys, List.of(), new char[0]);
        clientKeys = Credentials.load(keys.resolve("client.p12"));
        inbox = scratch.folder("inbox");
        server = SieveServer.builder(inbox, Credentials.load(keys.resolve("server.p12")))
                .listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .transport(transport)
                .start();
    }

    /** Returns the cipher suite that a transfer shows on the wire, and throws unless it is the setting's. */
    String checkCipherSuite() throws IOException {
        try (ShapedLink link = new ShapedLink(server.address().getPort(), PROBE_MEGABITS)) {
            send(Arm.of(1, 0.5), link.port());
            setting.check(link.cipherSuites());
            return link.cipherSuites();
        }
    }

    TransferReport send(Arm arm) throws IOException {
        int megabits = setting.megabits(arm);
        if (megabits == 0) return sendUnshaped(arm);
        ShapedLink link = links.get(megabits);
        if (link == null) {
            link = new ShapedLink(server.address().getPort(), megabits);
            links.put(megabits, link);
        }
        return send(arm, link.port());
    }

    TransferReport sendUnshaped(Arm arm) throws IOException {
        return send(arm, server.address().getPort());
    }

    /** A new client each time, so that there are new connections and no TLS session to resume. */
    private TransferReport send(Arm arm, int port) throws IOException {
        List<Path> files = batch(arm);
        TransferReport report;
        try (SieveClient client = SieveClient.builder(
                        InetAddress.getLoopbackAddress().getHostAddress(), port, clientKeys)
                .transport(transport)
                .marking(arm.sieves() ? Marking.tags() : Marking.secureOnly())
                .secureChannels(arm.secureChannels())
                .plainChannels(arm.plainChannels())
                .split(arm.split())
                .build()) {
            report = client.send(Selection.of(files), "./");
        }
        verify(arm, files, report);
        for (Path file : files) Files.delete(inbox.resolve(file.getFileName()));
        return report;
    }

    /** A transfer that fell back to TLS, or used other channels than it was told, would measure something else. */
    private void verify(Arm arm, List<Path> files, TransferReport report) throws IOException {
        if (report.files() != files.size()) throw new IOException(arm + " did not arrive: " + report.failures());
        for (Path file : files) {
            if (Files.mismatch(file, inbox.resolve(file.getFileName())) >= 0)
                throw new IOException(arm + " was changed");
        }
        double secret = profile.textBytes
                * arm.files().stream()
                        .mapToDouble(text -> text.copies() * (arm.sieves() ? text.share() : 1))
                        .sum();
        if (Math.abs(report.secureBytes() - secret) > SHARE_TOLERANCE * report.bytes()) {
            throw new IOException(arm + " sent " + report.secureBytes() + " bytes inside TLS, not " + (long) secret);
        }
        long secure = report.channels().stream()
                .filter(TransferReport.ChannelUse::secure)
                .count();
        long plain = report.channels().size() - secure;
        if (secure != arm.secureChannels() || (report.plainBytes() > 0 && plain != arm.plainChannels())) {
            throw new IOException(arm + " used the channels " + report.channels());
        }
    }

    private List<Path> batch(Arm arm) throws IOException {
        List<Path> files = batches.get(arm.filesLabel());
        if (files != null) return files;
        files = new ArrayList<>();
        for (Arm.Text text : arm.files()) {
            Path file = scratch.folder(arm.filesLabel()).resolve(files.size() + "-" + text + ".txt");
            Texts.write(file, Texts.marked(profile.textBytes, text.share()), text.copies());
            files.add(file);
        }
        batches.put(arm.filesLabel(), files);
        return files;
    }

    @Override
    public void close() throws IOException {
        server.close();
        links.values().forEach(ShapedLink::close);
        scratch.close();
    }
}
