package dev.sieve.internal.meta;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;
import java.util.StringJoiner;

/** Something that a transfer keeps only when it is asked to. The protocol and stored records fix this order. */
public enum Aspect {
    SPECIAL_BITS("setuid, setgid and sticky bits", "-p"),
    OWNER("owners", "-o"),
    GROUP("groups", "-g"),
    DEVICES("devices, pipes and sockets", "-D"),
    ACLS("ACLs", "-A"),
    XATTRS("extended attributes", "-X"),
    HARD_LINKS("hard links", "-H");

    public static final int ALL_BITS = (1 << values().length) - 1;

    public final String noun;
    public final String flag;

    Aspect(String noun, String flag) {
        this.noun = noun;
        this.flag = flag;
    }

    @SuppressWarnings("EnumOrdinal") // The order is fixed.
    public static int toBits(Set<Aspect> aspects) {
        int bits = 0;
        for (Aspect aspect : aspects) bits |= 1 << aspect.ordinal();
        return bits;
    }

    /** Returns the flags of some aspects, for a message. */
    public static String flagsOf(Set<Aspect> aspects) {
        StringJoiner flags = new StringJoiner(" ");
        for (Aspect aspect : aspects) flags.add(aspect.flag);
        return flags.toString();
    }

    public static Set<Aspect> fromBits(int bits) {
        Set<Aspect> aspects = EnumSet.noneOf(Aspect.class);
        Aspect[] all = values();
        for (int i = 0; i < all.length; i++) {
            if ((bits & (1 << i)) != 0) aspects.add(all[i]);
        }
        return Collections.unmodifiableSet(aspects);
    }
}
