package dev.basalt.formats.binary;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.basalt.formats.model.ReadOptions;
import dev.basalt.formats.spi.BatchBuilder;
import dev.basalt.formats.spi.Field;
import dev.basalt.formats.spi.InputFile;
import dev.basalt.formats.spi.RowInput;
import dev.basalt.formats.spi.RowOutput;
import dev.basalt.model.ColumnType;
import dev.basalt.scan.ColumnBatch;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A table in memory, on its way to or from a file. */
public record Sample(List<Field> fields, List<List<Object>> rows) {
    /** Opens one format's writer. */
    public interface Writer {
        RowOutput open(OutputStream out, List<Field> fields) throws IOException;
    }

    public static Sample column(ColumnType type, Object... values) {
        return new Sample(
                List.of(new Field("v", type)),
                Arrays.stream(values).map(Collections::singletonList).toList());
    }

    /** Every type: its edge values, then random ones of which the first thousands repeat, with nulls throughout. */
    public static Sample everyType(int count) {
        Columns c = new Columns(count);
        c.add(ColumnType.BOOLEAN, Random::nextBoolean, true, false);
        c.add(ColumnType.INT, Random::nextInt, Integer.MIN_VALUE, Integer.MAX_VALUE, 0);
        c.add(ColumnType.LONG, Random::nextLong, Long.MIN_VALUE, Long.MAX_VALUE, 0L);
        c.add(ColumnType.FLOAT, Random::nextFloat, Float.NaN, -0f, 0f, Float.MIN_VALUE, Float.NEGATIVE_INFINITY);
        c.add(
                ColumnType.DOUBLE,
                Random::nextGaussian,
                Double.NaN,
                -0.0,
                0.0,
                Double.MAX_VALUE,
                Double.POSITIVE_INFINITY);
        for (int digits : new int[] {9, 18, 19, 38}) {
            BigDecimal most = new BigDecimal("9".repeat(digits)).movePointLeft(2);
            c.add(
                    ColumnType.decimal(digits, 2),
                    r -> BigDecimal.valueOf(r.nextInt(-999_999, 999_999), 2),
                    most,
                    most.negate(),
                    new BigDecimal("0.00"));
        }
        c.add(
                ColumnType.DECIMAL,
                r -> BigDecimal.valueOf(r.nextLong(), r.nextInt(-5, 30)),
                new BigDecimal("1.50"),
                new BigDecimal("1.5"),
                new BigDecimal("-" + "9".repeat(38)),
                new BigDecimal("1E+127"),
                new BigDecimal("1E-127"),
                new BigDecimal("0.000"));
        c.add(ColumnType.TEXT, r -> "t" + r.nextInt(), "", "NULL", "\0", "Zoë 😀", "x".repeat(700));
        c.add(ColumnType.BYTES, r -> BigInteger.valueOf(r.nextLong()).toByteArray(), new byte[0], new byte[] {-1, 0});
        c.add(
                ColumnType.JSON,
                r -> "{\"a\":[" + r.nextInt() + ",null,{\"b\":0.5}]}",
                "null",
                "\"s\"",
                "1.10",
                "{ \"a\": 1e400 }",
                "[]",
                "{}",
                "{\"_date\":\"2024-05-04\"}",
                "{\"a\":1,\"a\":2}",
                "{\"\\u0000\":1}",
                "[\"\\ud800\"]",
                "{\"$oid\":\"😀/\"}",
                "[99999999999999999999]");
        c.add(
                ColumnType.DATE,
                r -> LocalDate.ofEpochDay(r.nextInt(-99_999, 99_999)),
                LocalDate.of(1, 1, 1),
                LocalDate.of(1582, 10, 10),
                LocalDate.of(12_000, 1, 1));
        LocalDateTime[] awkward = {
            LocalDateTime.parse("1969-12-31T20:00:00.25"),
            LocalDateTime.parse("2024-03-10T02:30:00"),
            LocalDateTime.parse("1700-01-01T00:00:00.000001")
        };
        Object[] instants = Arrays.stream(awkward)
                .map(time -> time.toInstant(ZoneOffset.UTC))
                .toArray();
        for (ColumnType type : List.of(
                ColumnType.TIMESTAMP, ColumnType.TIMESTAMP_NANOS, ColumnType.INSTANT, ColumnType.INSTANT_NANOS)) {
            c.add(
                    type,
                    r -> dev.basalt.core.row.Values.fromLong(type, r.nextLong() >> 9),
                    type.kind() == ColumnType.Kind.INSTANT ? instants : awkward);
        }
        return new Sample(c.fields, c.rows);
    }

    private static final class Columns {
        final List<Field> fields = new ArrayList<>();
        final List<List<Object>> rows = new ArrayList<>();

        Columns(int count) {
            IntStream.range(0, count).forEach(_ -> rows.add(new ArrayList<>()));
        }

        void add(ColumnType type, Function<Random, Object> any, Object... edges) {
            Random random = new Random(fields.size());
            fields.add(new Field("a " + type, type));
            for (int row = 0; row < rows.size(); row++) {
                Random source = row < 2000 ? new Random(random.nextInt(40) * 7919L) : random;
                rows.get(row).add(row < edges.length ? edges[row] : random.nextInt(9) == 0 ? null : any.apply(source));
            }
        }
    }

    public List<ColumnBatch> batches() {
        List<ColumnBatch> batches = new ArrayList<>();
        for (List<List<Object>> some : com.google.common.collect.Lists.partition(rows, 1000)) {
            BatchBuilder builder = new BatchBuilder(fields);
            for (List<Object> row : some) {
                for (int i = 0; i < row.size(); i++) {
                    builder.set(i, row.get(i));
                }
                builder.endRow();
            }
            batches.add(builder.batch());
        }
        return batches;
    }

    public Path write(Writer writer, Path path) throws IOException {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(path));
                RowOutput output = writer.open(out, fields)) {
            for (ColumnBatch batch : batches()) {
                output.write(batch);
            }
            output.finish();
        }
        return path;
    }

    public static InputFile file(Path path) {
        return new InputFile(path, ReadOptions.defaults(), _ -> {});
    }

    public static Sample read(Function<InputFile, RowInput> reader, Path path) {
        try (RowInput input = reader.apply(file(path))) {
            List<List<Object>> rows = new ArrayList<>();
            for (ColumnBatch batch = input.next(); batch != null; batch = input.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    List<Object> values = new ArrayList<>();
                    for (int i = 0; i < batch.width(); i++) {
                        values.add(batch.column(i).get(row));
                    }
                    rows.add(values);
                }
            }
            return new Sample(input.fields(), rows);
        }
    }

    public List<ColumnType> types() {
        return fields.stream().map(Field::type).toList();
    }

    public List<Object> values(int column) {
        return rows.stream().map(row -> row.get(column)).toList();
    }

    /** The rows as {@link Plain} values. */
    public List<Object> plain() {
        return rows.stream()
                .<Object>map(row -> IntStream.range(0, row.size())
                        .mapToObj(
                                i -> row.get(i) != null && fields.get(i).type().equals(ColumnType.JSON)
                                        ? Plain.json((String) row.get(i))
                                        : Plain.of(row.get(i)))
                        .toList())
                .toList();
    }

    /** The formats' own public test files; the test is skipped without them. */
    public static Path publicFiles() {
        String data = System.getenv("BASALT_DATA");
        assumeTrue(data != null && Files.isDirectory(Path.of(data, "../formats")), "needs $BASALT_DATA");
        return Path.of(data, "../formats").normalize();
    }

    /** Each public file of a format, with its count of rows by an independent reader, or -1 if that refused it. */
    public static Map<Path, Integer> rowCounts(String folder) throws IOException {
        Path root = publicFiles();
        Map<Path, Integer> counts = new LinkedHashMap<>();
        for (String line : Files.readAllLines(root.resolve("ROWCOUNTS.tsv"))) {
            String[] cells = line.split("\t", 2);
            if (line.startsWith(folder + "/")) {
                counts.put(root.resolve(cells[0]), cells[1].matches("\\d+") ? Integer.parseInt(cells[1]) : -1);
            }
        }
        org.junit.jupiter.api.Assertions.assertNotEquals(0, counts.size());
        return counts;
    }
}
