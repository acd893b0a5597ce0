package dev.sieve.internal.transfer;

import dev.sieve.SieveException;

/** The channels that a sender may use. No method waits. */
public interface ChannelSupply {
    int OPENING = -1;

    record Fixed(int secureChannels, int plainChannels) implements ChannelSupply {}

    int secureChannels();

    /**
     * Returns the number of plain channels, or {@link #OPENING} until the link is woken. It is first called for the
     * first public byte, and opens them if need be.
     */
    int plainChannels() throws SieveException;
}
