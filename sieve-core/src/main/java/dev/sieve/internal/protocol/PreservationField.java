package dev.sieve.internal.protocol;

import dev.sieve.SieveException;
import dev.sieve.internal.meta.Aspect;
import dev.sieve.internal.meta.Preservation;

/** What a request keeps, on the wire. */
final class PreservationField {
    private PreservationField() {}

    static Preservation read(WireReader in) throws SieveException {
        if (!in.has(Feature.METADATA)) return Preservation.NONE;
        return new Preservation(
                Aspect.fromBits(in.count("wanted aspects", Aspect.ALL_BITS)),
                Aspect.fromBits(in.count("required aspects", Aspect.ALL_BITS)),
                in.flag("numeric ids"),
                in.flag("copy links"),
                in.list("snapshots", Preservation.MAX_LINK_DESTS, each -> each.name("snapshot")));
    }

    static void write(Preservation preserve, WireWriter out) {
        if (!out.has(Feature.METADATA)) return;
        out.number(Aspect.toBits(preserve.wanted())).number(Aspect.toBits(preserve.required()));
        out.flag(preserve.numericIds())
                .flag(preserve.copyLinks())
                .number(preserve.linkDests().size());
        for (String snapshot : preserve.linkDests()) out.name(snapshot);
    }
}
