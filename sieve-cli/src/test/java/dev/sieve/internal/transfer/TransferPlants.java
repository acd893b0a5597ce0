package dev.sieve.internal.transfer;

import dev.sieve.SieveException;
import dev.sieve.internal.mark.MarkedStream;
import dev.sieve.internal.mark.Marker;
import dev.sieve.internal.protocol.Entry;
import dev.sieve.internal.protocol.Link;
import dev.sieve.internal.store.Backend;
import dev.sieve.internal.store.FileInfo;
import dev.sieve.simulation.Plant;
import dev.sieve.simulation.Replaces;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.function.Consumer;

/** The calls of a sender and a receiver that a {@link Plant} changes. */
public final class TransferPlants {
    private TransferPlants() {}

    @Replaces(value = MessageDigest.class, in = "IncomingFrame")
    public static boolean isEqual(byte[] computed, byte[] received) {
        return Plant.NO_MAC_CHECK.isPlanted() || MessageDigest.isEqual(computed, received);
    }

    @Replaces
    public static MarkedStream guard(FileDocument file, Marker marker, MarkedStream marked, Consumer<String> notes) {
        return Plant.STALE_MARKS.isPlanted() ? marked : file.guard(marker, marked, notes);
    }

    @Replaces
    public static void checkSettled(Origin origin, String name, FileInfo state) throws IOException {
        if (!Plant.NO_SECOND_LOOK.isPlanted()) origin.checkSettled(name, state);
    }

    @Replaces(in = "Sender")
    public static boolean flush(Link link) {
        return link.flush() || Plant.NO_BACKPRESSURE.isPlanted();
    }

    @Replaces(in = "Sender")
    public static boolean isBackedUp(Link link) {
        return link.isBackedUp() && !Plant.NO_BACKPRESSURE.isPlanted();
    }

    @Replaces
    public static boolean isSame(Comparison rule, Entry entry, Backend backend, String place, FileInfo existing)
            throws IOException {
        return !Plant.NO_SKIPPING.isPlanted() && rule.isSame(entry, backend, place, existing);
    }

    @Replaces
    public static void onGap(Mirror mirror, String name) throws SieveException {
        if (!Plant.NO_GAPS.isPlanted()) mirror.onGap(name);
    }
}
