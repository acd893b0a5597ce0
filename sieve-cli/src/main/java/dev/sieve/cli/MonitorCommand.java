package dev.sieve.cli;

import dev.sieve.SieveException;
import dev.sieve.cli.options.HostPort;
import dev.sieve.cli.options.MarkingOptions;
import dev.sieve.cli.options.Sizes;
import dev.sieve.cli.options.Usage;
import dev.sieve.cli.output.MonitorOutput;
import dev.sieve.cli.output.Terminal;
import dev.sieve.cli.output.TransferOutput;
import dev.sieve.cli.process.Interruption;
import dev.sieve.internal.protocol.Protocol;
import dev.sieve.internal.text.Causes;
import dev.sieve.internal.transport.Addresses;
import dev.sieve.mark.Marking;
import dev.sieve.monitor.internal.Capture;
import dev.sieve.monitor.internal.Monitor;
import dev.sieve.monitor.internal.Relay;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** It takes no defaults from the environment or the config file, whose policy is a sender's. */
@Command(
        name = "monitor",
        description = "Rebuild the redacted views of transfers that use --inspectable. It needs no key.",
        customSynopsis = {
            "sieve monitor --pcap FILE --out DIR [OPTIONS]",
            "       sieve monitor --listen HOST:PORT --forward HOST:PORT --out DIR [OPTIONS]"
        },
        sortOptions = false,
        usageHelpWidth = 100,
        footerHeading = "%nExamples:%n",
        footer = {
            "  sieve monitor --pcap night.pcap --out views --policy builtin:pii",
            "  sieve monitor --listen :7483 --forward archive:7483 --out views --policy builtin:pii --block"
        })
final class MonitorCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Option(
            names = "--pcap",
            paramLabel = "FILE",
            description = "Read this pcap or pcapng capture, or - for standard input.")
    private @Nullable String capture;

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            description = "Be a relay, and listen here. Port 0 picks a free one.")
    private @Nullable HostPort listen;

    @Option(
            names = "--forward",
            paramLabel = "HOST:PORT",
            description = "With --listen: the server to pass connections on to.")
    private @Nullable HostPort forward;

    @Option(names = "--out", paramLabel = "DIR", description = "Keep each view as DIR/SESSION/NUMBER.")
    private @Nullable Path out;

    @Option(
            names = "--policy",
            paramLabel = "FILE",
            description = "Report what this policy calls secret in the views. On a capture, a finding gives exit 6.")
    private @Nullable Path policy;

    @Option(
            names = "--block",
            description =
                    "With --listen and --policy: hold text until it is checked, and cut the session at a finding.")
    private boolean block;

    @Option(
            names = "--max-disk",
            paramLabel = "SIZE",
            description = "Keep no view that would take DIR over this (default: 10G).")
    private String maxDisk = "10G";

    @Option(names = "--strict", description = "With --pcap: also exit with 6 if anything could not be seen or checked.")
    private boolean strict;

    @Option(names = "--json", description = "Print JSON Lines: an event for each document and each finding.")
    private boolean json;

    MonitorCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (capture != null ? listen != null || forward != null : listen == null || forward == null)
            throw Usage.error("monitor needs one source; give --pcap FILE, or both --listen and --forward");
        if (out == null || out.toString().isEmpty())
            throw Usage.error("monitor needs a folder for the views; give --out DIR");
        if (block && capture != null)
            throw Usage.error("--block cannot stop what is in a capture; use --listen and --forward");
        if (strict && capture == null)
            throw Usage.error("--strict sets the exit code for a capture; for a relay, use --block");
        if (block && policy == null) throw Usage.error("--block needs a policy to check with; add --policy");
        Marking rules =
                policy == null ? null : MarkingOptions.load("--policy", policy).marking();
        MonitorOutput output = new MonitorOutput(terminal, json);
        long maxDiskBytes = Sizes.parse(maxDisk, 'b')
                .orElseThrow(
                        () -> Usage.error("--max-disk: '" + maxDisk + "' is not a size; give one such as 500M or 20G"));
        if (listen != null && forward != null) {
            InetSocketAddress here = listen.resolve("", Protocol.DEFAULT_PORT);
            InetSocketAddress server = forward.resolve("localhost", Protocol.DEFAULT_PORT);
            boolean same = server.getAddress().equals(here.getAddress())
                    || (here.getAddress().isAnyLocalAddress()
                            && server.getAddress().isLoopbackAddress());
            if (server.getPort() == 0 || (same && server.getPort() == here.getPort()))
                throw Usage.error("--forward leads to no server; give the address and port of sieve serve");
            relay(here, server, new Monitor(out, maxDiskBytes, rules, output));
            return 0;
        }
        try (InputStream in = open(String.valueOf(capture))) {
            Monitor monitor = new Monitor(out, maxDiskBytes, rules, output);
            Capture.read(in, monitor);
            output.summarise(rules != null);
            if (output.anyFinding()) return TransferOutput.EXIT_SOME_FAILED;
            if (!monitor.keptAll()) return SieveException.Kind.STORAGE.exitCode();
            return strict && output.missedAnything() ? TransferOutput.EXIT_SOME_FAILED : 0;
        }
    }

    private void relay(InetSocketAddress here, InetSocketAddress server, Monitor monitor)
            throws IOException, InterruptedException {
        try (Relay relay = new Relay(here, server, monitor.taps(block), terminal::note);
                Interruption onSignal = new Interruption(relay::close)) {
            terminal.result("listening on " + Addresses.format(relay.address()));
            relay.awaitClose();
        }
    }

    /** A stream from a channel would ask a pipe for its position. */
    private InputStream open(String file) throws SieveException {
        try {
            return file.equals("-") ? terminal.in() : new FileInputStream(file);
        } catch (IOException e) {
            throw Usage.error("cannot read the capture " + Causes.of(e) + "; name a file that tcpdump -w wrote");
        }
    }
}
