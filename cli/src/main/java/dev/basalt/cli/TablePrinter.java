package dev.basalt.cli;

import dev.basalt.formats.text.Escapes;
import dev.basalt.formats.text.ValueText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jline.utils.WCWidth;
import org.jspecify.annotations.Nullable;

/** Aligned columns under a header, with numbers to the right. The first rows set the widths; no value is cut short. */
final class TablePrinter implements RowPrinter {
    private static final int MEASURED_ROWS = 1000;
    private static final int MEASURED_CHARACTERS = 1 << 20;
    private static final int MAX_WIDTH = 64;
    private static final char FIRST_COMBINING_MARK = 0x300;

    private final Output out;
    private final String indent;
    private final int[] widths;
    private final boolean[] numeric;
    private final List<String[]> held = new ArrayList<>();
    private long heldCharacters;
    private boolean measured;

    TablePrinter(Output out, String indent, List<String> names) {
        this.out = out;
        this.indent = indent;
        widths = new int[names.size()];
        numeric = new boolean[names.size()];
        hold(names.stream().map(Escapes::visible).toArray(String[]::new));
    }

    static String cell(@Nullable Object value) {
        return value == null ? "NULL" : Escapes.visible(ValueText.format(value));
    }

    @Override
    public void add(@Nullable Object... values) {
        String[] cells = new String[values.length];
        for (int i = 0; i < cells.length; i++) {
            cells[i] = cell(values[i]);
            numeric[i] |= values[i] instanceof Number;
        }
        if (measured) {
            write(cells);
            return;
        }
        hold(cells);
        if (held.size() > MEASURED_ROWS || heldCharacters > MEASURED_CHARACTERS) {
            finish();
        }
    }

    @Override
    public void finish() {
        if (!measured) {
            measured = true;
            held.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toArray(String[]::new));
            held.forEach(this::write);
            held.clear();
        }
    }

    private void hold(String[] cells) {
        held.add(cells);
        for (int i = 0; i < cells.length; i++) {
            widths[i] = Math.max(widths[i], Math.min(MAX_WIDTH, width(cells[i])));
            heldCharacters += cells[i].length();
        }
    }

    private void write(String[] cells) {
        StringBuilder line = new StringBuilder(indent);
        int owedSpaces = 0;
        for (int i = 0; i < cells.length; i++) {
            int padding = Math.max(0, widths[i] - width(cells[i]));
            owedSpaces += numeric[i] ? padding : 0;
            if (!cells[i].isEmpty()) {
                line.repeat(' ', owedSpaces).append(cells[i]);
                owedSpaces = 0;
            }
            owedSpaces += 2 + (numeric[i] ? 0 : padding);
        }
        out.verbatim(line.append('\n').toString());
    }

    /** The cells of a terminal that text takes: two for an East Asian character, none for an accent. */
    static int width(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= FIRST_COMBINING_MARK) {
                return text.codePoints()
                        .map(c -> Math.max(0, WCWidth.wcwidth(c)))
                        .sum();
            }
        }
        return text.length();
    }
}
