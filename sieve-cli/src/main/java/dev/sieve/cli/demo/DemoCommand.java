package dev.sieve.cli.demo;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sieve.TransferReport;
import dev.sieve.cli.output.Terminal;
import dev.sieve.cli.output.Units;
import dev.sieve.client.SieveClient;
import dev.sieve.internal.protocol.Handshake;
import dev.sieve.internal.text.Printable;
import dev.sieve.keys.Authority;
import dev.sieve.keys.Credentials;
import dev.sieve.mark.Marking;
import dev.sieve.mark.SievedDocument;
import dev.sieve.server.SieveServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** Everything it prints about the wire is read back from the tap's recording and its monitor. */
@Command(
        name = "demo",
        description = "Send a sample letter on this machine, and show what an eavesdropper would see.",
        footerHeading = "%nExample:%n",
        footer = "  sieve demo")
public final class DemoCommand implements Callable<Integer> {
    private static final String DOCUMENT = "discharge-summary.txt";
    private static final int COLUMN_CHARS = 60;
    private static final int SAMPLE_BYTES = 24;
    private static final int TAG_CHARS = "<$S>".length();

    private final Terminal terminal;

    public DemoCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        byte[] document;
        try (InputStream resource = requireNonNull(DemoCommand.class.getResourceAsStream(DOCUMENT))) {
            document = resource.readAllBytes();
        }
        try (ScratchFolder scratch = ScratchFolder.create()) {
            Path keys = scratch.path().resolve("keys");
            Path inbox = scratch.path().resolve("inbox");
            Authority.create(keys, List.of(), new char[0]);
            Path original = Files.write(scratch.path().resolve(DOCUMENT), document);
            try (SieveServer server = SieveServer.builder(inbox, Credentials.load(keys.resolve("server.p12")))
                            .listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                            .start();
                    Wiretap tap = new Wiretap(server.address(), scratch.path().resolve("views"));
                    SieveClient client = SieveClient.builder(
                                    "localhost", tap.port(), Credentials.load(keys.resolve("client.p12")))
                            .marking(Marking.tags())
                            .inspectable(true)
                            .build()) {
                TransferReport report = client.send(original, "");
                terminal.result("Sent " + DOCUMENT
                        + " with --marked --inspectable, through a wiretap, to a server with throwaway keys.\n");
                showSideBySide(document, tap);
                terminal.result("\n" + Units.size(report.bytes()) + ": "
                        + Units.division(report.secureBytes(), report.plainBytes()));
                boolean exact = report.failed() == 0 && Files.mismatch(original, inbox.resolve(DOCUMENT)) < 0;
                boolean hidden = showLeaks(document, tap);
                terminal.result(
                        exact
                                ? "The copy is verified: identical to the original, byte for byte."
                                : "THE COPY DIFFERS.");
                return exact && hidden ? 0 : 1;
            }
        }
    }

    private void showSideBySide(byte[] document, Wiretap tap) throws IOException {
        List<String> original = new String(document, UTF_8).lines().toList();
        List<String> seen = tap.view().lines().toList();
        byte[] encrypted = new byte[0];
        for (Wiretap.Recording recording : tap.recordings()) {
            byte[] bytes = recording.toServer().toByteArray();
            if (!Handshake.isPlain(bytes[0])) encrypted = bytes;
        }
        row("THE ORIGINAL", "WHAT THE EAVESDROPPER SAW");
        row("-".repeat(COLUMN_CHARS - 1), "-".repeat(COLUMN_CHARS - 10));
        for (int i = 0; i < Math.max(original.size(), seen.size()); i++) {
            row(i < original.size() ? original.get(i) : "", i < seen.size() ? seen.get(i) : "");
        }
        String sample = HexFormat.of().formatHex(encrypted, encrypted.length - SAMPLE_BYTES, encrypted.length);
        terminal.result("\nThat view is what sieve monitor rebuilt from the plain channel, with no key.");
        terminal.result("On the other connection it saw " + Units.size(encrypted.length) + " of TLS: ..." + sample);
    }

    private void row(String left, String right) {
        String text = Printable.of(left);
        String padding = " ".repeat(Math.max(0, COLUMN_CHARS - text.length()));
        if (terminal.hasColour()) text = text.replace("<$S>", "\033[31m<$S>").replace("<$E>", "<$E>\033[0m");
        terminal.result((text + padding + "| " + Printable.of(right)).stripTrailing());
    }

    private boolean showLeaks(byte[] document, Wiretap tap) {
        StringBuilder wire = new StringBuilder();
        for (Wiretap.Recording each : tap.recordings()) {
            wire.append(each.toServer().toString(ISO_8859_1))
                    .append(each.toClient().toString(ISO_8859_1));
        }
        List<ByteBuffer> secrets = SievedDocument.sieve(document).secure();
        int leaked = 0;
        for (ByteBuffer tagged : secrets) {
            CharBuffer secret = ISO_8859_1.decode(tagged);
            if (wire.indexOf(secret.subSequence(TAG_CHARS, secret.length() - TAG_CHARS)
                            .toString())
                    >= 0) leaked++;
        }
        boolean named = wire.indexOf(DOCUMENT) >= 0;
        terminal.result("The recording holds " + leaked + " of the " + secrets.size() + " secrets, and "
                + (named ? "THE FILE'S NAME." : "not the file's name."));
        return leaked == 0 && !named;
    }
}
