package dev.basalt.cli.csv;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Finds what parts a file's cells, from its first records. */
final class Delimiters {
    private static final List<Character> USUAL = List.of(',', ';', '\t', '|');
    private static final int SAMPLE_RECORDS = 50;

    private Delimiters() {}

    /** How many cells each of the first records has, if this is the delimiter. */
    private record Trial(char delimiter, List<Integer> sizes, boolean parsed) {
        int headerSize() {
            return sizes.isEmpty() ? 0 : sizes.getFirst();
        }

        boolean fits() {
            return parsed && headerSize() > 1 && sizes.stream().allMatch(size -> size == headerSize());
        }

        long splitRecords() {
            return sizes.stream().filter(size -> size > 1).count();
        }
    }

    static char find(CsvSource source, CsvOptions options) {
        List<Trial> trials = USUAL.stream()
                .map(delimiter -> attempt(source, options, delimiter))
                .toList();
        List<Trial> fitting = trials.stream().filter(Trial::fits).toList();
        if (fitting.size() > 1) {
            throw source.problem("both " + name(fitting.get(0).delimiter()) + " and "
                    + name(fitting.get(1).delimiter()) + " could part its cells; choose with --delimiter");
        }
        if (fitting.size() == 1) {
            return fitting.getFirst().delimiter();
        }
        // Rows that split under a header that does not are no single column, and reading them says what is wrong.
        return trials.stream()
                .filter(trial -> trial.headerSize() > 1
                        || 2 * trial.splitRecords() >= Math.max(1, trial.sizes().size()))
                .max(Comparator.comparingInt(Trial::headerSize).thenComparingLong(Trial::splitRecords))
                .map(Trial::delimiter)
                .orElse(',');
    }

    static String name(char delimiter) {
        return delimiter == '\t' ? "tab" : "'" + delimiter + "'";
    }

    private static Trial attempt(CsvSource source, CsvOptions options, char delimiter) {
        List<Integer> sizes = new ArrayList<>();
        try (Records records = new Records(source, options, delimiter)) {
            while (sizes.size() < SAMPLE_RECORDS && records.next()) {
                sizes.add(records.size());
            }
            return new Trial(delimiter, sizes, true);
        } catch (CsvException e) {
            if (e.getCause() instanceof IOException) {
                throw e;
            }
            return new Trial(delimiter, sizes, false);
        }
    }
}
