package dev.basalt.bench.result;

import dev.basalt.bench.result.Comparison.Ratio;
import dev.basalt.bench.side.Side;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The latest results of some suites, as Markdown and as a chart. */
public final class Report {
    private final List<Comparison> rows = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    public Report(Results results, List<String> suites) throws IOException {
        for (String suite : suites) {
            Map<Side, Series> sides = results.load(suite);
            if (!sides.isEmpty()) {
                add(suite, sides);
            }
        }
    }

    private void add(String suite, Map<Side, Series> sides) {
        Series first = sides.values().iterator().next();
        int runs = first.values(first.measurements().getFirst().title()).length;
        String note = String.format(Locale.ROOT, "- `%s`: --entries %d, --runs %d", suite, first.entries(), runs);
        if (sides.values().removeIf(series -> series.entries() != first.entries())) {
            note += "; peers measured at another size are left out";
        }
        if (sides.values().stream().anyMatch(series -> !series.started().equals(first.started()))) {
            note += "; the sides were not measured together";
        }
        notes.add(note);
        rows.addAll(Comparison.of(suite, sides));
    }

    public boolean isEmpty() {
        return rows.isEmpty();
    }

    public String markdown() {
        StringJoiner text = new StringJoiner("\n", "", "\n");
        text.add("| Suite | Figure | Basalt | Peers | Ratio | Target | Result |")
                .add("|---|---|--:|--:|--:|--:|---|");
        rows.forEach(row -> text.add(line(row)));
        long targets = rows.stream().mapToLong(row -> row.targeted().size()).sum();
        long met = rows.stream()
                .flatMap(row -> row.targeted().stream())
                .filter(Ratio::isMet)
                .count();
        text.add("")
                .add(met + " of " + targets
                        + " targets met. Figures are medians. A ratio above 1 is in Basalt's favour.")
                .add("");
        notes.forEach(text::add);
        return text.toString();
    }

    public String svg() {
        return Chart.draw(rows);
    }

    private static String line(Comparison row) {
        Double ours = row.medians().get(Side.BASALT);
        String peers = row.medians().entrySet().stream()
                .filter(peer -> peer.getKey() != Side.BASALT)
                .map(peer -> peer.getKey().title() + " " + row.unit().format(peer.getValue()))
                .collect(Collectors.joining("; "));
        List<String> cells = List.of(
                row.suite(),
                row.title(),
                ours == null ? "" : row.unit().format(ours),
                peers,
                each(row.ratios(), Ratio::text),
                each(row.targeted(), ratio -> String.format(Locale.ROOT, "%.2f×", ratio.target())),
                each(row.targeted(), ratio -> ratio.isMet() ? "met" : "**missed**"));
        return "| " + String.join(" | ", cells) + " |";
    }

    private static String each(List<Ratio> ratios, Function<Ratio, String> text) {
        return ratios.stream().map(text).collect(Collectors.joining("; "));
    }
}
