package dev.basalt.bench.result;

import com.google.common.xml.XmlEscapers;
import dev.basalt.bench.result.Comparison.Ratio;
import java.util.List;
import java.util.Locale;

/** A bar for each ratio that has a target, on a logarithmic axis. It paints its own background, so any page suits it. */
final class Chart {
    private static final int WIDTH = 960;
    private static final int TOP = 74;
    private static final int ROW_HEIGHT = 20;
    private static final int LABELS_END = 470;
    private static final int DOUBLING_WIDTH = 56;
    private static final double LEAST = 0.125;
    private static final double MOST = 16;

    private Chart() {}

    static String draw(List<Comparison> rows) {
        int bottom = TOP
                + ROW_HEIGHT
                        * rows.stream().mapToInt(row -> row.targeted().size()).sum();
        StringBuilder svg = new StringBuilder(head(bottom + ROW_HEIGHT));
        for (double ratio = LEAST; ratio <= MOST; ratio *= 2) {
            svg.append(line("grid", x(ratio), TOP - 4, bottom));
            svg.append(text(
                    x(ratio), TOP - 10, "middle", ratio < 1 ? "1/" + Math.round(1 / ratio) : Math.round(ratio) + "×"));
        }
        int y = TOP;
        for (Comparison row : rows) {
            for (Ratio ratio : row.targeted()) {
                int end = x(ratio.advantage());
                svg.append(text(
                        LABELS_END,
                        y + 14,
                        "end",
                        row.suite() + ": " + row.title() + " / " + ratio.peer().title()));
                svg.append(String.format(
                        Locale.ROOT,
                        "<rect class=\"%s\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"12\"/>\n",
                        ratio.isMet() ? "met" : "missed",
                        Math.min(x(1), end),
                        y + 4,
                        Math.max(1, Math.abs(end - x(1)))));
                svg.append(line("target", x(ratio.target()), y + 2, y + ROW_HEIGHT - 2));
                svg.append(text(WIDTH - 16, y + 14, "end", ratio.text()));
                y += ROW_HEIGHT;
            }
        }
        return svg.append("</svg>\n").toString();
    }

    private static String head(int height) {
        return String.format(Locale.ROOT, """
            <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d" font-family="sans-serif" font-size="12">
            <title>Basalt beside its peers</title>
            <style>
            .page{fill:#fff}text{fill:#1f2328}.grid{stroke:#d0d7de}.target{stroke:#1f2328;stroke-width:2}.met{fill:#54aeff}.missed{fill:#fb8f44}
            @media (prefers-color-scheme:dark){.page{fill:#0d1117}text{fill:#e6edf3}.grid{stroke:#3d444d}.target{stroke:#e6edf3}.met{fill:#1f6feb}.missed{fill:#db6d28}}
            </style>
            <rect class="page" width="100%%" height="100%%" rx="6"/>
            <text x="16" y="24" font-size="15" font-weight="bold">How many times better Basalt is than its peer</text>
            <text x="16" y="42">A tick marks each target. Blue bars meet it and orange bars miss it.</text>
            """, WIDTH, height);
    }

    private static int x(double ratio) {
        double doublings = Math.log(Math.clamp(ratio, LEAST, MOST) / LEAST) / Math.log(2);
        return LABELS_END + 16 + (int) Math.round(doublings * DOUBLING_WIDTH);
    }

    private static String line(String style, int x, int top, int bottom) {
        return String.format(Locale.ROOT, "<path class=\"%s\" d=\"M%d %dV%d\"/>\n", style, x, top, bottom);
    }

    private static String text(int x, int y, String anchor, String text) {
        String escaped = XmlEscapers.xmlContentEscaper().escape(text);
        return String.format(
                Locale.ROOT, "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%s</text>\n", x, y, anchor, escaped);
    }
}
