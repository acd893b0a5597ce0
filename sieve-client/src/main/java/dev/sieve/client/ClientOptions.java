package dev.sieve.client;

import dev.sieve.TransferListener;
import dev.sieve.internal.filter.Excludes;
import dev.sieve.internal.transfer.Destination;
import dev.sieve.internal.transfer.SendOptions;
import dev.sieve.internal.transport.Addresses;
import dev.sieve.internal.transport.Transport;
import dev.sieve.keys.Credentials;
import java.time.Duration;

/** A builder's choices, fixed. A number of channels is {@link #ON_DEMAND} unless the operator gave it. */
record ClientOptions(
        String host,
        int port,
        Credentials credentials,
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
        return Addresses.format(host, port);
    }

    /** Says whether the operator lets anything travel clear, in either direction. */
    boolean wantsClear() {
        return plainChannels != 0 && (allowClear || sending.marker().allowsClear());
    }

    ClientOptions withoutPlainChannels() {
        return new ClientOptions(
                host,
                port,
                credentials,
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

    /** Returns how many TLS channels a session starts with. */
    int secureChannels() {
        return Math.max(1, givenSecureChannels);
    }

    int plainChannelsWhenNeeded() {
        return plainChannels == ON_DEMAND ? 1 : plainChannels;
    }
}
