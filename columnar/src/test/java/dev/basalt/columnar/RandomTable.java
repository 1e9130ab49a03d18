package dev.basalt.columnar;

import dev.basalt.core.EntryCursor;
import dev.basalt.core.Mutation;
import dev.basalt.core.RowReader;
import dev.basalt.core.filter.ScanRequest;
import dev.basalt.core.row.Cells;
import dev.basalt.core.row.RowFormat;
import dev.basalt.core.testing.Entries;
import dev.basalt.core.testing.RowFilter;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Schema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** A table with a column of every type, whose values come in the shapes that lead to each encoding. */
final class RandomTable {
    static final List<ColumnType> TYPES = List.of(
            ColumnType.BOOLEAN,
            ColumnType.INT,
            ColumnType.LONG,
            ColumnType.FLOAT,
            ColumnType.DOUBLE,
            ColumnType.DECIMAL,
            ColumnType.decimal(12, 2),
            ColumnType.decimal(30, 2),
            ColumnType.TEXT,
            ColumnType.BYTES,
            ColumnType.JSON,
            ColumnType.DATE,
            ColumnType.TIMESTAMP,
            ColumnType.INSTANT_NANOS);
    private static final double[] ODD = {Double.NaN, -0.0, 0.0, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY};

    final RowFormat format;
    final Entries entries = new Entries();
    private final List<Object[]> rows = new ArrayList<>();
    private final Random random;

    /** The key begins with a column of {@code keyType}, which is not the table's first. */
    RandomTable(ColumnType keyType, int rowCount, Random random) {
        this.random = random;
        Schema.Builder builder =
                Schema.builder().column("serial", ColumnType.LONG).column("lead", keyType);
        TYPES.forEach(type -> builder.column(type.toString(), type));
        format = RowFormat.of(builder.column("tag", ColumnType.TEXT)
                .key("lead", "tag", "serial")
                .build());
        List<Column> columns = format.schema().columns();
        int[] shapes = random.ints(columns.size(), 0, 6).toArray();
        int[] nullShapes = random.ints(columns.size(), 0, 8).toArray();
        int expiryShape = random.nextInt(3);
        for (int row = 0; row < rowCount; row++) {
            Object[] values = new Object[columns.size()];
            values[0] = (long) row;
            for (int i = 1; i < values.length; i++) {
                boolean isNull = switch (nullShapes[i]) {
                    case 0 -> true;
                    case 1 -> row / 1100 % 2 == 0;
                    case 2, 3 -> random.nextInt(10) == 0;
                    default -> false;
                };
                values[i] = isNull && columns.get(i).nullable()
                        ? null
                        : value(columns.get(i).type(), number(shapes[i], row), shapes[i]);
            }
            rows.add(values);
            long expiresAt = random.nextInt(2) >= expiryShape ? Mutation.NEVER : random.nextInt(100);
            TestFile.put(entries, format.current(), expiresAt, values);
        }
    }

    private long number(int shape, int row) {
        return switch (shape) {
            case 0 -> 7;
            case 1 -> row / 37 - 20;
            case 2 -> random.nextInt(-300, 300);
            case 3 -> random.nextInt(-20, 20) * 0x12345679ABCDEFL;
            case 4 -> row;
            default -> random.nextLong();
        };
    }

    private static Object value(ColumnType type, long n, int shape) {
        return switch (type.kind()) {
            case BOOLEAN -> Boolean.valueOf(n % 2 == 0);
            case INT -> Integer.valueOf((int) n);
            case LONG -> Long.valueOf(n);
            case FLOAT -> Float.valueOf(n / 4f);
            case DOUBLE -> Double.valueOf(n % 9 == 0 ? ODD[Math.floorMod(n, ODD.length)] : n / 8.0);
            case DECIMAL -> BigDecimal.valueOf(n % 1_000_000_000_000L, 2);
            case TEXT -> (shape == 4 ? "é-shared-by-all/" : "") + (n % 11 == 0 ? "" : n + "");
            case BYTES -> BigInteger.valueOf(n).toByteArray();
            case JSON -> "[" + (n + ",").repeat(shape < 4 ? 1 : 20) + "0]";
            case DATE -> LocalDate.ofEpochDay(n % 100_000);
            case TIMESTAMP -> LocalDateTime.ofEpochSecond(n % 1_000_000_000, 1000, ZoneOffset.UTC);
            case INSTANT -> Instant.ofEpochSecond(0, n);
        };
    }

    Column anyColumn() {
        return format.schema()
                .columns()
                .get(random.nextInt(format.schema().columns().size()));
    }

    Filter filter(int depth) {
        if (depth > 0 && random.nextInt(3) > 0) {
            return switch (random.nextInt(3)) {
                case 0 -> Filter.not(filter(depth - 1));
                case 1 -> filter(depth - 1).and(filter(depth - 1));
                default -> filter(depth - 1).or(filter(depth - 1));
            };
        }
        Column column = anyColumn();
        String name = column.name();
        return switch (random.nextInt(6)) {
            case 0 -> Filter.isNull(name);
            case 1 -> Filter.less(name, constant(column));
            case 2 -> Filter.greater(name, constant(column));
            case 3 -> Filter.equal(name, constant(column));
            case 4 -> Filter.between(name, constant(column), constant(column));
            default ->
                Filter.in(
                        name,
                        Stream.generate(() -> constant(column))
                                .limit(random.nextInt(30))
                                .toArray());
        };
    }

    private Object constant(Column column) {
        Object present = rows.get(random.nextInt(rows.size()))[format.schema().indexOfId(column.id())];
        return present != null && random.nextInt(5) > 0
                ? present
                : value(column.type(), number(random.nextInt(6), 5), 0);
    }

    /** What a scan should give, found row by row. */
    List<List<Object>> expected(ScanRequest request, int from, int to, BitSet masked) {
        RowFilter filter = RowFilter.of(request.predicate(), format.schema());
        RowReader reader = new RowReader(format);
        List<List<Object>> passing = new ArrayList<>();
        EntryCursor entry = entries.cursor(KeyRange.all(), false);
        for (int position = 0; position < to && entry.next(); position++) {
            if (position < from || masked.get(position) || !entry.isLiveAt(request.nowMillis())) {
                continue;
            }
            Cells cells = reader.read(entry);
            if (filter.passes(cells)) {
                passing.add(request.columns().stream()
                        .map(c -> TestFile.comparable(cells.get(format.schema().indexOfId(c.id()), c.type())))
                        .toList());
            }
        }
        return passing;
    }
}
