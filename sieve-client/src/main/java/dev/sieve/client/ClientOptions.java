package dev.sieve.client;

import dev.sieve.SieveException;
import dev.sieve.TransferListener;
import dev.sieve.internal.filter.Excludes;
import dev.sieve.internal.store.Names;
import dev.sieve.internal.transfer.Destination;
import dev.sieve.internal.transfer.Root;
import dev.sieve.internal.transfer.SendOptions;
import dev.sieve.internal.transport.Transport;
import java.time.Duration;
import java.util.List;

/** A builder's choices, fixed. A number of channels is {@link #ON_DEMAND} unless the operator gave it. */
record ClientOptions(
        Endpoint endpoint,
        Transport transport,
        SendOptions sending,
        int givenSecureChannels,
        int plainChannels,
        boolean allowClear,
        boolean dryRun,
        Excludes excludes,
        Destination.Rules storing,
        Mirroring mirroring,
        int retries,
        Duration timeout,
        TransferListener listener) {
    static final int ON_DEMAND = -1;

    String server() {
        return endpoint.name();
    }

    /** Says whether the operator lets anything travel clear, in either direction. */
    boolean wantsClear() {
        return plainChannels != 0 && (allowClear || sending.marker().allowsClear() || sending.hasView());
    }

    ClientOptions withoutPlainChannels() {
        return new ClientOptions(
                endpoint,
                transport,
                sending,
                givenSecureChannels,
                0,
                allowClear,
                dryRun,
                excludes,
                storing,
                mirroring,
                retries,
                timeout,
                listener);
    }

    /** Returns a remote folder in one spelling, or refuses it. Over ssh only the far end can judge a path. */
    String folder(String path) throws SieveException {
        return endpoint.isSsh() ? path.replaceFirst("(?<=[^/])/+$", "") : Names.normalise(path);
    }

    /** Returns the places that a get of these paths starts from. Over ssh only the far end can follow a path. */
    List<Root> roots(List<String> paths, List<String> listed) throws SieveException {
        if (!endpoint.isSsh()) return Root.served(paths, listed);
        return Root.served(
                paths.stream()
                        .map(path -> Names.meansContents(path) ? "" : Names.last(path))
                        .toList(),
                listed);
    }

    /** Returns how many TLS channels a session starts with. */
    int secureChannels() {
        return Math.max(1, givenSecureChannels);
    }

    int plainChannelsWhenNeeded() {
        return plainChannels == ON_DEMAND ? 1 : plainChannels;
    }
}
