package dev.sieve.sim;

import java.math.BigDecimal;
import java.math.MathContext;

/** Checks and prints numbers, the same in every locale. */
final class Numbers {
    private Numbers() {}

    /** Refuses a value outside the closed range, NaN included. */
    static void requireWithin(String what, double value, double min, double max) {
        if (value >= min && value <= max) return;
        throw new IllegalArgumentException(
                what + " " + plain(value) + " is out of range; give " + plain(min) + " to " + plain(max));
    }

    /** Prints as a person would type it: no trailing zeros, and an exponent only at the extremes. */
    static String plain(double value) {
        if (!Double.isFinite(value)) return Double.toString(value);
        BigDecimal decimal = BigDecimal.valueOf(value).stripTrailingZeros();
        return Math.abs(decimal.scale()) > 20 ? decimal.toString() : decimal.toPlainString();
    }

    static double rounded(double value, int digits) {
        return BigDecimal.valueOf(value).round(new MathContext(digits)).doubleValue();
    }
}
