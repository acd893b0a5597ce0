package dev.sieve;

/** How a list of segments is shared among the channels of its kind. All but the last are from Lim (2011). */
public enum Split {
    /** Even split: every segment is cut into one piece for each channel. */
    ES,
    /** Segment split: each segment goes whole to the channel with the fewest bytes so far. */
    SS,
    /** Batch file split: as {@link #SS}, with a file's whole list as the unit. */
    BFS,
    /** Batch even split: {@link #ES} for each file of a batch. */
    BES,
    /** Batch segment split: {@link #SS}, with the counts starting afresh for each file. */
    BSS,
    /** Each block's share of a list goes to the channel with the least unsent data. */
    ADAPTIVE
}
