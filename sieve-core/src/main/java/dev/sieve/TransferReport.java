package dev.sieve;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * The totals of a transfer that ran to its end. Single files may still have failed: see {@link #failed()}.
 *
 * @param outcomes how many files ended in each way
 * @param failures the first hundred files that failed
 * @param channels the content that each channel carried, TLS channels first
 * @param connectTime spent on opening channels
 * @param responseTime the rest: from marking to the last acknowledgement
 * @param deleted how many files, links and folders were deleted at the destination
 */
public record TransferReport(
        Map<FileResult.Outcome, Long> outcomes,
        List<FileResult> failures,
        List<ChannelUse> channels,
        Duration connectTime,
        Duration responseTime,
        long deleted) {

    /** The content that one channel carried. */
    public record ChannelUse(boolean secure, long bytes) {}

    public TransferReport {
        outcomes = Map.copyOf(outcomes);
        failures = List.copyOf(failures);
        channels = List.copyOf(channels);
    }

    /** Makes the report of a transfer that deleted nothing. */
    public TransferReport(
            Map<FileResult.Outcome, Long> outcomes,
            List<FileResult> failures,
            List<ChannelUse> channels,
            Duration connectTime,
            Duration responseTime) {
        this(outcomes, failures, channels, connectTime, responseTime, 0);
    }

    /** Returns the number of files and links that arrived. */
    public long files() {
        return count(FileResult.Status.SENT);
    }

    /** Returns how many were unchanged, or left out on purpose. */
    public long skipped() {
        return count(FileResult.Status.SKIPPED);
    }

    /** Returns how many failed, which may be more than {@link #failures()} lists. */
    public long failed() {
        return count(FileResult.Status.FAILED);
    }

    /** Returns the content that travelled inside TLS. */
    public long secureBytes() {
        return carried(true);
    }

    /** Returns the content that travelled clear. */
    public long plainBytes() {
        return carried(false);
    }

    /** Returns the content that travelled, without holes, resumed parts and framing. */
    public long bytes() {
        return secureBytes() + plainBytes();
    }

    /** Returns the connect time plus the response time. */
    public Duration totalTime() {
        return connectTime.plus(responseTime);
    }

    private long count(FileResult.Status status) {
        long count = 0;
        for (Map.Entry<FileResult.Outcome, Long> outcome : outcomes.entrySet()) {
            if (outcome.getKey().status() == status) count += outcome.getValue();
        }
        return count;
    }

    private long carried(boolean secure) {
        long bytes = 0;
        for (ChannelUse channel : channels) {
            if (channel.secure() == secure) bytes += channel.bytes();
        }
        return bytes;
    }
}
