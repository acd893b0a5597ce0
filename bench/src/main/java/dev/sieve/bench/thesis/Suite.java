package dev.sieve.bench.thesis;

import dev.sieve.Split;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The experiments of Lim (2011), chapter 5, and the last, which it left open. */
public enum Suite {
    SHARE("Secret share", "secret share P", Timing.RESPONSE),
    SIZE("File size", "file size (MB)", Timing.TOTAL),
    CIPHER("Cipher", "secret share P", Timing.RESPONSE),
    SLOW("Slow link, slow client", "secret share P", Timing.RESPONSE),
    CHANNELS("Channels", "channels of each kind, N = M", Timing.TOTAL),
    SPLITS("ES against SS, N = M = 2", "secret share P", Timing.RESPONSE),
    BATCH("Batch splits", "x (MB)", Timing.TOTAL),
    UNEQUAL("N unequal to M", "plain channels M", Timing.RESPONSE);

    private static final List<Double> SHARES = List.of(0.1, 0.25, 0.5, 0.75, 0.9, 1.0);
    private static final List<Integer> SIZES = List.of(1, 3, 5, 7, 10);
    private static final int SLOW_MEGABITS = 54;
    private static final int SLOW_CLIENT_MILLIS = 500;

    final String title;
    final String across;

    /** The time by which the thesis judged it. */
    final Timing timing;

    Suite(String title, String across, Timing timing) {
        this.title = title;
        this.across = across;
        this.timing = timing;
    }

    /** Returns all that a round sends, each secure-only arm next to the first that is compared with it. */
    List<Arm> arms(Profile profile) {
        return points(profile).stream()
                .flatMap(point -> Stream.of(point.arm(), point.arm().baseline()))
                .distinct()
                .toList();
    }

    List<Point> points(Profile profile) {
        return switch (this) {
            case SHARE -> shares(List.of(1, 10), SHARES);
            case SIZE -> sizes(profile.choose(List.of(0.1), List.of(0.1, 0.5, 0.9)));
            case CIPHER -> shares(List.of(1, 10), profile.choose(List.of(0.1, 0.5, 0.9), SHARES));
            case SLOW -> slow(profile.choose(List.of(1), List.of(1, 10)));
            case CHANNELS -> channels(profile.choose(List.of(1, 5), SIZES));
            case SPLITS -> splits(profile.choose(List.of(5), List.of(1, 10)));
            case BATCH -> batches(profile.choose(List.of(1, 3), SIZES));
            case UNEQUAL ->
                unequal(profile.choose(List.of(0.25), List.of(0.1, 0.5, 0.9)), profile == Profile.FULL ? 10 : 3);
        };
    }

    private static List<Point> shares(List<Integer> sizes, List<Double> shares) {
        List<Point> points = new ArrayList<>();
        for (int size : sizes) {
            for (double share : shares) points.add(new Point(size + " MB", share, Arm.of(size, share)));
        }
        return points;
    }

    private static List<Point> sizes(List<Double> shares) {
        List<Point> points = new ArrayList<>();
        for (double share : shares) {
            for (int size : SIZES) points.add(new Point("P = " + share, size, Arm.of(size, share)));
        }
        return points;
    }

    private static List<Point> slow(List<Integer> sizes) {
        List<Point> points = new ArrayList<>();
        for (Point point : shares(sizes, SHARES)) {
            Arm arm = point.arm().at(SLOW_MEGABITS);
            points.add(new Point(point.line(), "slow link", point.x(), arm, 0));
            points.add(new Point(point.line(), "and slow client", point.x(), arm, SLOW_CLIENT_MILLIS));
        }
        return points;
    }

    private static List<Point> channels(List<Integer> sizes) {
        List<Point> points = new ArrayList<>();
        for (int size : sizes) {
            for (int n : List.of(1, 2, 3, 5)) {
                points.add(new Point(size + " MB", n, Arm.of(size, 0.5).over(n, n, Split.ES)));
            }
        }
        return points;
    }

    private static List<Point> splits(List<Integer> sizes) {
        List<Point> points = new ArrayList<>();
        for (Point point : shares(sizes, SHARES)) {
            for (Split split : List.of(Split.ES, Split.SS)) {
                points.add(new Point(
                        point.line(), split.name(), point.x(), point.arm().over(2, 2, split), 0));
            }
        }
        return points;
    }

    private static List<Point> batches(List<Integer> sizes) {
        List<Point> points = new ArrayList<>();
        for (boolean even : List.of(false, true)) {
            String set = even ? "even set" : "uneven set";
            for (int size : sizes) {
                Arm.Text middle = new Arm.Text(size, 0.5);
                Arm arm = even
                        ? Arm.of(middle, middle, middle)
                        : Arm.of(new Arm.Text(1, 0.1), middle, new Arm.Text(1, 0.9));
                points.add(new Point(set, "one channel", size, arm, 0));
                for (Split split : List.of(Split.BES, Split.BSS, Split.BFS)) {
                    points.add(new Point(set, split.name(), size, arm.over(2, 2, split), 0));
                }
            }
        }
        return points;
    }

    private static List<Point> unequal(List<Double> shares, int size) {
        List<Point> points = new ArrayList<>();
        for (Point point : shares(List.of(size), shares)) {
            for (Split split : List.of(Split.ES, Split.ADAPTIVE)) {
                for (int n : List.of(1, 3)) {
                    for (int m : List.of(1, 2, 4)) {
                        String line = "N = " + n + ", " + (split == Split.ES ? "ES" : "adaptive");
                        points.add(new Point(
                                point.arm().filesLabel(), line, m, point.arm().over(n, m, split), 0));
                    }
                }
            }
        }
        return points;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
