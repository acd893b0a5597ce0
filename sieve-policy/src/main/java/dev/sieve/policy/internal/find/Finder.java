package dev.sieve.policy.internal.find;

import dev.sieve.policy.internal.text.Text;

/** Finds secrets by what they look like. Stateless, so that pieces can be searched on several cores. */
public interface Finder {
    /** Hears of each find, in any order and perhaps more than once. */
    interface Sink {
        void found(String rule, int from, int to);
    }

    void find(Text text, Sink sink);
}
