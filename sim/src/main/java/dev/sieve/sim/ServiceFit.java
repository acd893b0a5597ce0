package dev.sieve.sim;

import dev.sieve.sim.SendLog.Transfer;
import dev.sieve.sim.Service.Distribution;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/** Fits a {@link Service} to real transfers, by least squares on the relative error, with no negative time. */
final class ServiceFit {
    private static final int TERMS = 3; // Set-up, files and megabytes.
    private static final int SWEEPS = 200_000;

    private ServiceFit() {}

    static Service of(List<Transfer> transfers) {
        double[] cost = leastSquares(transfers);
        double[] ratios = transfers.stream()
                .mapToDouble(t -> t.seconds() / (cost[0] + cost[1] * t.files() + cost[2] * t.megabytes()))
                .toArray();
        // Relative errors pull a fit low, and a queue is sensitive to the mean: scale it so that the ratios average 1.
        double scale = Estimate.of(ratios).mean();
        double squares = 0;
        for (double ratio : ratios) squares += Math.pow(ratio / scale - 1, 2);
        // Each fitted term has absorbed some scatter, which matters with a handful of transfers.
        long freedom = Math.max(
                1, ratios.length - Arrays.stream(cost).filter(term -> term > 0).count());
        double variation = Math.min(Math.sqrt(squares / freedom), Service.MAX_VARIATION);
        double fileMegabytes =
                transfers.stream().mapToDouble(Transfer::megabytes).sum()
                        / transfers.stream().mapToDouble(Transfer::files).sum();
        Distribution distribution = variation < 1e-6 ? Distribution.FIXED : Distribution.LOGNORMAL;
        return new Service(scale * cost[0], scale * cost[1], scale * cost[2], fileMegabytes, distribution, variation);
    }

    /** Coordinate descent on the normal equations, which keeps each term at 0 or above by clamping it. */
    private static double[] leastSquares(List<Transfer> transfers) {
        int terms = sizesDiffer(transfers) ? TERMS : TERMS - 1;
        double[][] products = new double[terms][terms];
        double[] sums = new double[terms];
        for (Transfer t : transfers) {
            double[] row = {1 / t.seconds(), t.files() / t.seconds(), t.megabytes() / t.seconds()};
            for (int i = 0; i < terms; i++) {
                sums[i] += row[i];
                for (int j = 0; j < terms; j++) products[i][j] += row[i] * row[j];
            }
        }
        double[] cost = new double[TERMS];
        for (int sweep = 0; sweep < SWEEPS; sweep++) {
            for (int i = 0; i < terms; i++) {
                double unexplained = sums[i];
                for (int j = 0; j < terms; j++) unexplained -= products[i][j] * cost[j];
                cost[i] = Math.max(0, cost[i] + unexplained / products[i][i]);
            }
        }
        return cost;
    }

    /** A megabyte's cost can be told from a file's only with a third transfer, and files of different sizes. */
    private static boolean sizesDiffer(List<Transfer> transfers) {
        DoubleSummaryStatistics sizes =
                transfers.stream().mapToDouble(t -> t.megabytes() / t.files()).summaryStatistics();
        return transfers.size() >= TERMS && sizes.getMax() > 1.1 * sizes.getMin();
    }
}
