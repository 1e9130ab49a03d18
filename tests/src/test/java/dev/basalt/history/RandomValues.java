package dev.basalt.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.core.filter.ScanNames;
import dev.basalt.core.testing.RandomDocuments;
import dev.basalt.core.testing.Samples;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Filter;
import dev.basalt.model.JsonField;
import dev.basalt.model.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Draws schemas, values and filters, and says what a filter makes of a row without asking the store. */
final class RandomValues {
    private static final Map<ColumnType, List<?>> AWKWARD =
            Samples.TYPES.stream().collect(Collectors.toMap(type -> type, Samples::of));
    private static final List<ColumnType> MANY_VALUED =
            List.of(ColumnType.INT, ColumnType.LONG, ColumnType.TEXT, ColumnType.BYTES);

    private final Random random;
    private final RandomDocuments documents;

    RandomValues(Random random) {
        this.random = random;
        this.documents = new RandomDocuments(random, 0.005);
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** A key of one to three columns, scattered among the others. */
    Schema schema() {
        List<ColumnType> types = new ArrayList<>();
        for (int i = random.nextInt(3); i > 0; i--) {
            types.add(oneOf(Samples.TYPES));
        }
        types.add(random.nextInt(types.size() + 1), oneOf(MANY_VALUED));
        int keyColumns = types.size();
        for (int i = random.nextInt(7); i > 0; i--) {
            types.add(oneOf(Samples.TYPES));
        }
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, types.size()).boxed().toList());
        Collections.shuffle(order, random);
        Schema.Builder builder = Schema.builder();
        order.forEach(i -> builder.column("c" + i, types.get(i)));
        return builder.key(IntStream.range(0, keyColumns).mapToObj(i -> "c" + i).toArray(String[]::new))
                .build();
    }

    /** Up to {@code count} distinct keys, sorted by their Java values. */
    List<List<Object>> keys(Schema schema, int count) {
        Set<List<Object>> keys = new TreeSet<>((a, b) -> Arrays.compare(a.toArray(), b.toArray(), Samples::compare));
        for (int i = 0; i < count; i++) {
            keys.add(schema.key().stream()
                    .map(column -> switch (value(column.type(), 16 * count)) {
                        // A key has only one zero.
                        case Float number -> (Object) (number + 0f);
                        case Double number -> (Object) (number + 0.0);
                        case Object other -> other;
                    })
                    .toList());
        }
        return List.copyOf(keys);
    }

    Object cell(Column column) {
        if (column.nullable() && random.nextInt(8) == 0) {
            return null;
        }
        if (column.type().equals(ColumnType.JSON) && random.nextInt(8) > 0) {
            return documents.document();
        }
        if (column.type().equals(ColumnType.BYTES) && random.nextInt(3) == 0) {
            return documents.value();
        }
        if (column.type().equals(ColumnType.BYTES) && random.nextBoolean()) {
            byte[] bytes = new byte[random.nextInt(200) == 0 ? random.nextInt(6000) : random.nextInt(40)];
            random.nextBytes(bytes);
            return bytes;
        }
        // Columns differ in how often values repeat, so that they get different encodings.
        return value(column.type(), 1 << (1 + 5 * (column.id() % 4)));
    }

    private Object value(ColumnType type, int spread) {
        if (!MANY_VALUED.contains(type) || random.nextInt(16) == 0) {
            return oneOf(AWKWARD.get(type));
        }
        int number = random.nextInt(spread);
        return switch (type.kind()) {
            case INT -> number - spread / 2;
            case LONG -> 1000L * number;
            case TEXT -> "item/" + number;
            default -> Integer.toString(number, 7).getBytes(UTF_8);
        };
    }

    /** One of a table's columns, or sometimes a JSON field of one. */
    Column scanned(Schema schema) {
        Column column = oneOf(schema.columns());
        if (random.nextBoolean() || !List.of(ColumnType.BYTES, ColumnType.JSON).contains(column.type())) {
            return column;
        }
        JsonField field = JsonField.of(oneOf(RandomDocuments.PATHS), oneOf(List.of(JsonField.Reading.values())));
        return new ScanNames(schema).column(field.in(column.name()));
    }

    Filter filter(Schema schema, int depth) {
        Column column = scanned(schema);
        Object value = cell(column);
        return switch (random.nextInt(depth == 0 ? 4 : 8)) {
            case 4, 5 -> Filter.not(filter(schema, depth - 1));
            case 6 -> filter(schema, depth - 1).and(filter(schema, depth - 1));
            case 7 -> filter(schema, depth - 1).or(filter(schema, depth - 1));
            default -> {
                boolean isString = column.type().equals(ColumnType.TEXT) || value instanceof byte[];
                Filter.Operator operator = List.of(Filter.Operator.values()).get(random.nextInt(isString ? 4 : 3));
                yield value == null
                        ? Filter.isNull(column.name())
                        : new Filter.Comparison(column.name(), operator, value);
            }
        };
    }

    /** SQL's three values as 1 for true, 0 for unknown and -1 for false, so that AND is min and OR is max. */
    static int truth(Filter filter, Function<String, Object> row) {
        return switch (filter) {
            case Filter.IsNull(String column) -> row.apply(column) == null ? 1 : -1;
            case Filter.Not(Filter inner) -> -truth(inner, row);
            case Filter.And(List<Filter> all) ->
                all.stream().mapToInt(each -> truth(each, row)).min().orElse(1);
            case Filter.Or(List<Filter> any) ->
                any.stream().mapToInt(each -> truth(each, row)).max().orElse(-1);
            case Filter.Comparison(String column, Filter.Operator operator, Object value) -> {
                Object cell = row.apply(column);
                if (cell == null) {
                    yield 0;
                }
                boolean holds = switch (operator) {
                    case EQUAL -> Samples.compare(cell, value) == 0;
                    case LESS -> Samples.compare(cell, value) < 0;
                    case GREATER -> Samples.compare(cell, value) > 0;
                    case STARTS_WITH -> startsWith(cell, value);
                };
                yield holds ? 1 : -1;
            }
        };
    }

    static boolean startsWith(Object value, Object prefix) {
        if (value instanceof byte[] bytes && prefix instanceof byte[] head) {
            return head.length <= bytes.length && Arrays.equals(bytes, 0, head.length, head, 0, head.length);
        }
        return ((String) value).startsWith((String) prefix);
    }
}
