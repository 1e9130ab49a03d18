package dev.basalt.bench.result;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** What a figure counts. */
public enum Unit {
    PER_SECOND("/s"),
    MICROSECONDS(" µs"),
    MILLISECONDS(" ms"),
    BYTES(" B"),
    MEBIBYTES(" MiB"),
    FACTOR("");

    private final String suffix;

    Unit(String suffix) {
        this.suffix = suffix;
    }

    /** How many times better {@code ours} is: above 1 is a win, whichever way the unit runs. */
    double advantage(double ours, double theirs) {
        if (ours == theirs) {
            return 1;
        }
        return this == PER_SECOND ? ours / theirs : theirs / ours;
    }

    /** To three significant digits, which is more than a benchmark repeats. */
    public String format(double value) {
        BigDecimal rounded = BigDecimal.valueOf(value).round(new MathContext(3));
        return String.format(Locale.ROOT, "%,." + Math.max(0, rounded.scale()) + "f%s", rounded, suffix);
    }
}
