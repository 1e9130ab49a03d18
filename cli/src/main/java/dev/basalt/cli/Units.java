package dev.basalt.cli;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;

/** Counts, sizes and times as people read them, the same in every locale. */
final class Units {
    private Units() {}

    static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** For nouns whose plural takes an s. */
    static String count(long number, String noun) {
        return count(number) + " " + noun + (number == 1 ? "" : "s");
    }

    static String size(long bytes) {
        if (bytes < 1024) {
            return bytes + " B";
        }
        int power = (63 - Long.numberOfLeadingZeros(bytes)) / 10;
        return String.format(
                Locale.ROOT, "%.1f %ciB", (double) bytes / (1L << (10 * power)), "KMGTPE".charAt(power - 1));
    }

    static String since(long startNanos) {
        double millis = (System.nanoTime() - startNanos) / 1e6;
        return millis < 1000
                ? String.format(Locale.ROOT, millis < 10 ? "%.1f ms" : "%.0f ms", millis)
                : String.format(Locale.ROOT, "%.1f s", millis / 1000);
    }

    static BigDecimal rounded(double number, int places) {
        return BigDecimal.valueOf(number).setScale(places, RoundingMode.HALF_EVEN);
    }
}
