package dev.basalt.bench.result;

import dev.basalt.bench.side.Side;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The latest raw results: a file for each suite and side, of one header line and then a line a measurement. */
public record Results(Path directory) {
    public void save(String suite, Side side, Series series) throws IOException {
        List<String> lines = new ArrayList<>();
        lines.add(series.entries() + "\t" + series.started());
        series.measurements().forEach(measurement -> lines.add(measurement.toLine()));
        Files.createDirectories(directory);
        Files.write(file(suite, side), lines);
    }

    public Map<Side, Series> load(String suite) throws IOException {
        Map<Side, Series> sides = new EnumMap<>(Side.class);
        for (Side side : Side.values()) {
            if (Files.exists(file(suite, side))) {
                List<String> lines = Files.readAllLines(file(suite, side));
                String[] header = lines.getFirst().split("\t", -1);
                List<Measurement> measurements =
                        lines.stream().skip(1).map(Measurement::parse).toList();
                sides.put(side, new Series(Integer.parseInt(header[0]), Instant.parse(header[1]), measurements));
            }
        }
        return sides;
    }

    private Path file(String suite, Side side) {
        return directory.resolve(suite + "." + side + ".tsv");
    }
}
