package dev.sieve.simulation;

/** A fault that a test puts into the product, to show that the simulation can fail. */
public enum Plant {
    NONE(""),
    NO_FILE_SYNC("visible before it is durable"),
    NO_FOLDER_SYNC("acknowledged, but not durable"),
    EARLY_ACKNOWLEDGEMENT("acknowledged, but not durable"),
    NO_MAC_CHECK("partial or mixed"),
    /** The marks of a file's old content are applied to its new content. */
    STALE_MARKS("a secret on a plain channel"),
    /** A watcher does not check again that a file has settled when it reads it. */
    NO_SECOND_LOOK("removed before it had settled"),
    /** A file that is found at the destination is called unchanged without a sync. */
    UNCHANGED_WITHOUT_SYNC("acknowledged, but not durable"),
    /** A sender reads on while its link is full. */
    NO_BACKPRESSURE("buffers, which is over its bound"),
    /** A retry does not know the files that an earlier attempt stored. */
    NO_SKIPPING("stored twice"),
    /** A mirror does not hear of a folder that its source could not read. */
    NO_GAPS("deleted, though the source had it");

    /** Words of the report of the promise that it breaks. */
    final String symptom;

    Plant(String symptom) {
        this.symptom = symptom;
    }

    public boolean isPlanted() {
        return World.current().plant == this;
    }

    /** Says whether a seed is likely to show it. The search passes over the others, to save time. */
    boolean mayShowIn(World world) {
        Workload work = world.workload;
        boolean small = work.sizes == Workload.Sizes.SMALL;
        return switch (this) {
            case NO_MAC_CHECK ->
                small && work.marks != Workload.Marks.NONE && world.faults.isFrequent(Adversity.Kind.ALTER);
            case STALE_MARKS ->
                small
                        && work.marks == Workload.Marks.POLICY
                        && work.bytesPerSecond > 0
                        && world.faults.isFrequent(Adversity.Kind.WRITER);
            case NO_SECOND_LOOK ->
                small
                        && work.command == Workload.Command.WATCH
                        && work.removeSources
                        && world.faults.isFrequent(Adversity.Kind.WRITER);
            case UNCHANGED_WITHOUT_SYNC -> small && world.faults.isFrequent(Adversity.Kind.KILL);
            case NO_BACKPRESSURE -> work.sizes == Workload.Sizes.HUGE;
            case NO_GAPS -> small && work.delete && world.faults.isFrequent(Adversity.Kind.DISK_ERROR);
            default -> true;
        };
    }
}
