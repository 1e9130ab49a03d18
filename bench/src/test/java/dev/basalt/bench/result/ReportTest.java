package dev.basalt.bench.result;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.basalt.bench.side.Side;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;

class ReportTest {
    @TempDir
    Path directory;

    private static Series series(int entries, Unit unit, double... values) {
        List<Measurement> runs = Arrays.stream(values)
                .mapToObj(value -> new Measurement("a < b", unit, new Target(3, 1.5), value))
                .toList();
        return new Series(entries, Instant.EPOCH, runs);
    }

    private Report report(Map<Side, Series> sides) throws IOException {
        Results results = new Results(directory);
        for (Map.Entry<Side, Series> side : sides.entrySet()) {
            results.save("hot", side.getKey(), side.getValue());
        }
        return new Report(results, List.of("hot", "cold"));
    }

    private String firstRow(Map<Side, Series> sides) throws IOException {
        return report(sides).markdown().lines().toList().get(2);
    }

    @Test
    void theMedianIgnoresAnOutlier() {
        assertEquals(5, series(1, Unit.BYTES, 900, 4, 5).median("a < b").orElseThrow());
        assertEquals(4.5, series(1, Unit.BYTES, 900, 4, 5, 1).median("a < b").orElseThrow());
    }

    @Test
    void eachPeerHasItsOwnTargetAndAMissIsNotRoundedUp() throws IOException {
        assertEquals(
                "| hot | a < b | 3,000/s | RocksDB 1,000/s; LMDB 2,000/s | 2.99×; 1.50× | 3.00×; 1.50× | **missed**; met |",
                firstRow(Map.of(
                        Side.BASALT, series(1, Unit.PER_SECOND, 1, 3000, 9000),
                        Side.ROCKSDB, series(1, Unit.PER_SECOND, 1000.1),
                        Side.LMDB, series(1, Unit.PER_SECOND, 2000))));
    }

    @Test
    void lessTimeIsBetter() throws IOException {
        assertEquals(
                "| hot | a < b | 2.5 ms | RocksDB 10.0 ms | 4.00× | 3.00× | met |",
                firstRow(Map.of(
                        Side.BASALT,
                        series(1, Unit.MILLISECONDS, 2.5),
                        Side.ROCKSDB,
                        series(1, Unit.MILLISECONDS, 10))));
    }

    @Test
    void sidesOfDifferentSizesAreNotCompared() throws IOException {
        assertEquals(
                "| hot | a < b | 2.5 ms |  |  |  |  |",
                firstRow(Map.of(
                        Side.BASALT,
                        series(1, Unit.MILLISECONDS, 2.5),
                        Side.ROCKSDB,
                        series(2, Unit.MILLISECONDS, 10))));
    }

    @Test
    void theChartIsWellFormedAndMarksAMiss() throws Exception {
        String svg = report(
                        Map.of(Side.BASALT, series(1, Unit.PER_SECOND, 1), Side.ROCKSDB, series(1, Unit.PER_SECOND, 2)))
                .svg();
        Document chart = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(svg.getBytes(UTF_8)));
        assertEquals(
                "missed",
                chart.getElementsByTagName("rect")
                        .item(1)
                        .getAttributes()
                        .getNamedItem("class")
                        .getNodeValue());
    }
}
