package dev.sieve.cli.options;

import dev.sieve.Delta;
import dev.sieve.SieveException;
import dev.sieve.Split;
import dev.sieve.cli.output.TransferOutput;
import dev.sieve.client.ClientBuilder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How content travels, in either direction, and what is said of it. */
public final class TransferOptions {
    @Option(
            names = "--secure-channels",
            paramLabel = "N",
            description = "TLS channels, 1 to 64 (default: 1, and more on a long link).")
    private @Nullable Integer secureChannels;

    @Option(
            names = "--plain-channels",
            paramLabel = "M",
            description = "Plain channels, 0 to 64 (default: 1 for public text, and more on a long link).")
    private @Nullable Integer plainChannels;

    @Option(
            names = "--split",
            paramLabel = "RULE",
            description = "How channels share the work: es, ss, bfs, bes, bss or adaptive (the default).")
    private Split split = Split.ADAPTIVE;

    @Option(
            names = {"-c", "--checksum"},
            description = "Compare files by content, not by size and time.")
    private boolean checksum;

    @Option(
            names = {"-z", "--compress"},
            description = "Compress only what travels in the clear, with zstd. See also --compress-secure.")
    private boolean compress;

    @Mixin
    private ViewOptions view = new ViewOptions();

    @Option(
            names = "--compress-secure",
            description = "Also compress inside TLS. The compressed size shows an observer how repetitive the "
                    + "secrets are. An observer who can also add text to a file can guess the secrets near "
                    + "it.")
    private boolean compressSecure;

    @Option(
            names = "--delta",
            description = "Send only the changes to each file that has an old copy. The changes are always "
                    + "encrypted. This is the default on a long or slow link, unless text may travel in the"
                    + " clear.")
    private boolean delta;

    @Option(
            names = {"-W", "--whole-file"},
            description = "Always send whole files.")
    private boolean wholeFile;

    @Option(
            names = "--bwlimit",
            paramLabel = "RATE",
            description = "Send at most this many bytes a second over all channels, such as 10M. A bare number "
                    + "is KiB, as in rsync.")
    private @Nullable String rate;

    @Mixin
    private OutputOptions output = new OutputOptions();

    @Option(
            names = {"-h", "--human-readable"},
            hidden = true,
            description = "Accepted from habit. Alone, -h asks for help.")
    @SuppressWarnings("UnusedVariable")
    private boolean habit;

    public ClientBuilder applyTo(ClientBuilder builder) throws SieveException {
        view.applyTo(builder, plainChannels, delta);
        if (plainChannels != null) builder.plainChannels(plainChannels);
        if (rate != null) builder.bytesPerSecond(bytesPerSecond(rate));
        if (secureChannels != null) builder.secureChannels(secureChannels);
        if (delta && wholeFile) throw Usage.error("--delta and --whole-file exclude each other; give one");
        builder.delta(delta ? Delta.ALWAYS : wholeFile ? Delta.NEVER : Delta.AUTO)
                .compressSecure(compressSecure);
        return builder.split(split).checksum(checksum).compress(compress);
    }

    /** Returns what to say if the operator lets something travel clear, or else null. */
    public @Nullable String noteWithClear() {
        return delta ? "with --delta, the changes to a file go wholly over TLS; only new files travel clear" : null;
    }

    public TransferOutput.Style style() {
        return output.style();
    }

    /** Returns a note if flags were given that do nothing unless something travels clear, or else null. */
    public @Nullable String idleWithoutClear(String remedy) {
        if (view.isInspectable()) return "without " + remedy + ", a monitor sees each file only as [secret]";
        if (compress && !compressSecure) {
            return "--compress applies only to what travels clear, and nothing does without " + remedy
                    + "; --compress-secure compresses inside TLS";
        }
        String flag = plainChannels != null && plainChannels > 0 ? "--plain-channels" : null;
        return flag == null ? null : flag + " applies only to what travels clear, and nothing does without " + remedy;
    }

    private static long bytesPerSecond(String rate) throws SieveException {
        return Sizes.parse(rate.strip().replaceFirst("(?i)/s$", ""), 'k')
                .orElseThrow(
                        () -> Usage.error("--bwlimit: '" + rate + "' is not a rate; give one such as 500K or 10M"));
    }
}
