package dev.basalt.bench.result;

import dev.basalt.bench.side.Side;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One row of the report: a figure's median on each side that has it. */
record Comparison(String suite, String title, Unit unit, Target target, Map<Side, Double> medians) {
    /** Basalt against one peer. A target of 0 is none. */
    record Ratio(Side peer, double advantage, double target) {
        boolean isMet() {
            return advantage >= target;
        }

        /** Rounded down, so that a miss never reads as its target. */
        String text() {
            return Double.isFinite(advantage)
                    ? BigDecimal.valueOf(advantage).setScale(2, RoundingMode.DOWN) + "×"
                    : "∞";
        }
    }

    /** The rows of a suite, in the order that they were measured. */
    static List<Comparison> of(String suite, Map<Side, Series> sides) {
        Map<String, Comparison> rows = new LinkedHashMap<>();
        sides.forEach((side, series) -> {
            for (Measurement m : series.measurements()) {
                rows.computeIfAbsent(
                                m.title(),
                                title -> new Comparison(suite, title, m.unit(), m.target(), new EnumMap<>(Side.class)))
                        .medians()
                        .put(side, series.median(m.title()).orElseThrow());
            }
        });
        return List.copyOf(rows.values());
    }

    List<Ratio> ratios() {
        Double ours = medians.get(Side.BASALT);
        if (ours == null) {
            return List.of();
        }
        return medians.entrySet().stream()
                .filter(peer -> peer.getKey() != Side.BASALT)
                .map(peer ->
                        new Ratio(peer.getKey(), unit.advantage(ours, peer.getValue()), target.over(peer.getKey())))
                .toList();
    }

    List<Ratio> targeted() {
        return ratios().stream().filter(ratio -> ratio.target() > 0).toList();
    }
}
