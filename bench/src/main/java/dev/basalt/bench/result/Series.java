package dev.basalt.bench.result;

import com.google.common.math.Quantiles;
import java.time.Instant;
import java.util.List;
import java.util.OptionalDouble;

/**
 * Every run of one suite on one side.
 *
 * @param started when the command began, which tells whether two sides were measured together
 */
public record Series(int entries, Instant started, List<Measurement> measurements) {
    public OptionalDouble median(String title) {
        double[] values = values(title);
        return values.length == 0
                ? OptionalDouble.empty()
                : OptionalDouble.of(Quantiles.median().compute(values));
    }

    double[] values(String title) {
        return measurements.stream()
                .filter(m -> m.title().equals(title))
                .mapToDouble(Measurement::value)
                .toArray();
    }
}
