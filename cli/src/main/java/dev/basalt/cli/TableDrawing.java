package dev.basalt.cli;

import dev.basalt.formats.text.ValueText;
import dev.basalt.model.Column;
import dev.basalt.report.TableReport;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Draws how a table lies on disk: a bar for each run, a line for each key range, and the size of each column. */
record TableDrawing(Output out, TableReport table) {
    static final String LEGEND = "~ hot rows, # cold columns";

    private static final String INDENT = "  ";
    private static final int BAR_WIDTH = 48;

    void draw() {
        long bytes = table.ranges().stream().mapToLong(TableReport.Range::bytes).sum();
        String key = table.schema()
                .map(schema -> schema.key().stream().map(Column::name).collect(Collectors.joining(", ", "key (", ")")))
                .orElse("byte keys");
        out.line(table.name() + ": " + key + ", " + Units.size(bytes) + " in files");
        if (table.memtableKeys() == 0 && table.ranges().isEmpty()) {
            out.line(INDENT + "empty");
        }
        drawBars();
        if (!table.ranges().isEmpty()) {
            out.line("");
            listRanges();
        }
        if (!table.columns().isEmpty()) {
            out.line("");
            listColumns(Integer.MAX_VALUE);
        } else if (table.schema().isPresent()) {
            out.line("");
            TablePrinter columns = new TablePrinter(out, INDENT, List.of("column", "type"));
            table.schema().get().columns().forEach(column -> columns.add(column.name(), column.type()));
            columns.finish();
        }
    }

    /** Newest first. A bar's length is its share of the entries, in key order from left to right. */
    void drawBars() {
        Map<Integer, List<TableReport.Range>> runs = table.ranges().stream()
                .collect(Collectors.groupingBy(TableReport.Range::run, LinkedHashMap::new, Collectors.toList()));
        long longest = Math.max(
                1, runs.values().stream().mapToLong(TableDrawing::entries).reduce(table.memtableKeys(), Math::max));
        if (table.memtableKeys() > 0) {
            drawBar(
                    "memtable",
                    "~".repeat(Math.toIntExact(Math.ceilDiv(table.memtableKeys() * BAR_WIDTH, longest))),
                    table.memtableKeys(),
                    0);
        }
        runs.forEach((run, ranges) -> {
            StringBuilder bar = new StringBuilder();
            long passed = 0;
            for (TableReport.Range range : ranges) {
                passed += range.entries();
                char mark = range.cold() ? '#' : '~';
                // However small a range is, a change of layout shows.
                int least = bar.isEmpty() || bar.charAt(bar.length() - 1) != mark ? 1 : 0;
                bar.repeat(mark, Math.max(least, Math.toIntExact(passed * BAR_WIDTH / longest) - bar.length()));
            }
            long cold = entries(ranges.stream().filter(TableReport.Range::cold).toList());
            drawBar(runName(run), bar.toString(), passed - cold, cold);
        });
    }

    private void drawBar(String name, String bar, long hot, long cold) {
        String counts = cold == 0
                ? Units.count(hot) + " hot"
                : (hot == 0 ? "" : Units.count(hot) + " hot, ") + Units.count(cold) + " cold";
        out.line(String.format(Locale.ROOT, "%s%-8s [%-" + BAR_WIDTH + "s] %s", INDENT, name, bar, counts));
    }

    private void listRanges() {
        TablePrinter ranges = new TablePrinter(
                out, INDENT, List.of("run", "layout", "first key", "last key", "entries", "bytes", "file"));
        for (TableReport.Range range : table.ranges()) {
            ranges.add(
                    runName(range.run()),
                    range.cold() ? "# cold" : "~ hot",
                    ValueText.formatKey(range.firstKey()),
                    ValueText.formatKey(range.lastKey()),
                    range.entries(),
                    range.bytes(),
                    range.file());
        }
        ranges.finish();
    }

    /** Largest first. */
    void listColumns(int limit) {
        TablePrinter columns = new TablePrinter(out, INDENT, List.of("column", "type", "bytes", "ratio", "encoding"));
        for (TableReport.ColumnSize column :
                table.columns().stream().limit(limit).toList()) {
            list(column, "", columns);
            column.paths().forEach(path -> list(path, INDENT, columns));
        }
        columns.finish();
    }

    private static void list(TableReport.ColumnSize column, String indent, TablePrinter columns) {
        columns.add(
                indent + column.name(),
                column.type(),
                column.storedBytes(),
                Units.rounded(column.ratio(), 1),
                String.join(", ", column.chunksByEncoding().keySet()));
    }

    private static long entries(List<TableReport.Range> ranges) {
        return ranges.stream().mapToLong(TableReport.Range::entries).sum();
    }

    private static String runName(int run) {
        return run == 0 ? "base" : "run " + run;
    }
}
