package dev.sieve.bench.thesis;

import dev.sieve.Split;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One way to send one batch.
 *
 * @param plainChannels 0 for the secure-only system
 * @param megabits the rate of the link, or 0 for that of the setting
 */
record Arm(List<Text> files, int secureChannels, int plainChannels, Split split, int megabits) {
    /** The thesis's file x-P. */
    record Text(int copies, double share) {
        @Override
        public String toString() {
            return copies + "MB-" + Math.round(100 * share);
        }
    }

    static Arm of(Text... files) {
        return new Arm(List.of(files), 1, 1, Split.ES, 0);
    }

    static Arm of(int copies, double share) {
        return of(new Text(copies, share));
    }

    Arm over(int secure, int plain, Split by) {
        return new Arm(files, secure, plain, by, megabits);
    }

    Arm at(int megabitsPerSecond) {
        return new Arm(files, secureChannels, plainChannels, split, megabitsPerSecond);
    }

    /**
     * Returns the secure-only system. It does not look at tags, so one share stands for all. To it a file is one
     * segment, which SS and BSS would keep on one channel.
     */
    Arm baseline() {
        Split fair = switch (split) {
            case SS -> Split.ES;
            case BSS -> Split.BES;
            default -> split;
        };
        List<Text> alike =
                files.stream().map(text -> new Text(text.copies(), 0.5)).toList();
        return new Arm(alike, secureChannels, 0, fair, megabits);
    }

    boolean sieves() {
        return plainChannels > 0;
    }

    String filesLabel() {
        return files.stream().map(Text::toString).collect(Collectors.joining("+"));
    }

    /** Returns a name that no other arm of its suite has. */
    @Override
    public String toString() {
        return filesLabel() + " N=" + secureChannels + " M=" + plainChannels + " " + split;
    }
}
