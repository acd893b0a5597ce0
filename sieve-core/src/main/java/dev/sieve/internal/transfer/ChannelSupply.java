package dev.sieve.internal.transfer;

import dev.sieve.SieveException;

/** The channels that a sender may use. */
public interface ChannelSupply {
    int secureChannels();

    /** Returns the number of plain channels, opening them if need be. It is first called for the first public byte. */
    int plainChannels() throws SieveException;
}
