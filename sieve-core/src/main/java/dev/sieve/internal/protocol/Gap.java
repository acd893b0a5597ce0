package dev.sieve.internal.protocol;

import dev.sieve.SieveException;

/** A name that the sender has, or may have, and cannot offer in full. A mirror deletes nothing at or below it. */
public record Gap(String name) implements Message {
    static Gap read(WireReader in) throws SieveException {
        return new Gap(in.name("name"));
    }

    @Override
    public void write(WireWriter out) {
        out.name(name);
    }

    @Override
    public FrameType type() {
        return FrameType.GAP;
    }
}
