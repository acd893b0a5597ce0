package dev.sieve.client;

import dev.sieve.Split;
import dev.sieve.internal.protocol.Lane;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.transfer.Meter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Opens the channels that {@link ChannelGrowth} asks for, and has both ends use them. For the session's thread. */
final class ExtraChannels {
    private static final long PROBE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final Link link;
    private final ClientOptions options;
    private final IntFunction<CompletableFuture<?>> dial;
    private final ChannelGrowth growth;

    /** The joins of each kind, from its second channel on. */
    private final List<CompletableFuture<?>> secureJoins = new ArrayList<>();

    private final List<CompletableFuture<?>> plainJoins = new ArrayList<>();
    private long probedNanos = System.nanoTime();
    private boolean joining;
    private boolean blocked;
    private boolean nothingRemained;

    ExtraChannels(Link link, ClientOptions options, IntFunction<CompletableFuture<?>> dial) {
        this.link = link;
        this.options = options;
        this.dial = dial;
        growth = new ChannelGrowth(options.sending().bytesPerSecond());
    }

    void onRequest() {
        growth.restart();
        nothingRemained = false;
    }

    void onProgress(Meter meter, long remainingBytes) {
        if (options.sending().split() != Split.ADAPTIVE || link.roundTripNanos() < ChannelGrowth.LONG_LINK_NANOS)
            return;
        if (joining) useJoined();
        if (joining || blocked) return;
        long secureBytes = meter.total(true);
        long carried = secureBytes + meter.total(false);
        // Content that goes on beyond its known size is a stream, which will likely last as long again.
        long remaining = remainingBytes == 0 && nothingRemained ? carried : meter.expectedToTravel(remainingBytes);
        nothingRemained = remainingBytes == 0;
        if (carried == 0) return;
        long now = System.nanoTime();
        if (now - probedNanos >= PROBE_NANOS) {
            probedNanos = now;
            link.probe();
        }
        boolean firstIsFree = link.grownChannels(true) > 1 || secureBytes == 0;
        long recent = firstIsFree ? link.recentRoundTripNanos() : 0;
        int wanted = growth.onProgress(now, link.roundTripNanos(), recent, carried, remaining);
        if (wanted > 0) open(wanted, (double) secureBytes / carried);
    }

    /** Shares the channels between the two kinds as the content has been shared. */
    private void open(int wanted, double secureShare) {
        int forSecrets = (int) Math.ceil(wanted * secureShare);
        int fixedPlain = Math.max(0, options.plainChannels());
        if (options.givenSecureChannels() == ClientOptions.ON_DEMAND && secureShare > 0) {
            // One more, because the first channel then carries only messages.
            int plainRoom =
                    secureShare < 1 ? Math.max(fixedPlain, Math.max(wanted - forSecrets, plainJoins.size() + 1)) : 0;
            openUpTo(true, Math.min(forSecrets + 1, ChannelGrowth.MAX_CHANNELS - plainRoom), secureJoins);
        }
        if (options.plainChannels() == ClientOptions.ON_DEMAND && secureShare < 1) {
            int room = ChannelGrowth.MAX_CHANNELS - Math.max(options.secureChannels(), secureJoins.size() + 1);
            openUpTo(false, Math.min(wanted - forSecrets, room), plainJoins);
        }
    }

    private void openUpTo(boolean secure, int count, List<CompletableFuture<?>> joins) {
        while (joins.size() + 1 < count) {
            joins.add(dial.apply(Lane.of(secure, joins.size() + 1)));
            joining = true;
        }
    }

    private void useJoined() {
        if (!Stream.concat(secureJoins.stream(), plainJoins.stream()).allMatch(CompletableFuture::isDone)) return;
        joining = false;
        link.announceChannels(usable(secureJoins), usable(plainJoins));
        growth.restart();
    }

    /** A firewall may limit the connections. The transfer then goes on with those before the first that failed. */
    private int usable(List<CompletableFuture<?>> joins) {
        int joined = 0;
        while (joined < joins.size() && !joins.get(joined).isCompletedExceptionally()) joined++;
        blocked |= joined < joins.size();
        return joined == 0 ? 0 : joined + 1;
    }
}
