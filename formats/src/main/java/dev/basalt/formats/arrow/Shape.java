package dev.basalt.formats.arrow;

import dev.basalt.core.row.Values;
import dev.basalt.formats.binary.BinaryInput;
import dev.basalt.formats.binary.FileTypes;
import dev.basalt.formats.binary.SourceType;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Limits;
import dev.basalt.model.SchemaException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Date;
import org.apache.arrow.flatbuf.DateUnit;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.DictionaryEncoding;
import org.apache.arrow.flatbuf.Duration;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.FixedSizeBinary;
import org.apache.arrow.flatbuf.FixedSizeList;
import org.apache.arrow.flatbuf.FloatingPoint;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Interval;
import org.apache.arrow.flatbuf.IntervalUnit;
import org.apache.arrow.flatbuf.Precision;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Time;
import org.apache.arrow.flatbuf.Timestamp;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.flatbuf.Union;
import org.apache.arrow.flatbuf.UnionMode;

/**
 * How the values of an Arrow field lie in its buffers, and what they are read as.
 *
 * @param width the bytes of a value, an offset or an index; for a list of fixed size, its items
 * @param source for a scalar; for a dictionary, that of its indexes
 * @param ids a union's type ids, or a dictionary's one id
 */
record Shape(String name, Layout layout, int width, SourceType source, List<Shape> children, List<Long> ids) {
    static final String EXTENSION_KEY = "ARROW:extension:name";
    static final String JSON_EXTENSION = "arrow.json";

    private static final long MILLIS_PER_DAY = 86_400_000;

    enum Layout {
        NULL(0),
        BITS(1),
        NUMBER(1),
        FIXED(1),
        DECIMAL(1),
        VARIABLE(2),
        VIEW(1),
        DICTIONARY(1),
        RUNS(0),
        LIST(1),
        LIST_VIEW(2),
        FIXED_LIST(0),
        MAP(1),
        STRUCT(0),
        SPARSE_UNION(1),
        DENSE_UNION(2);

        /** Besides the validity bitmap, and the varying ones of a view. */
        final int buffers;

        Layout(int buffers) {
            this.buffers = buffers;
        }

        boolean isUnion() {
            return this == SPARSE_UNION || this == DENSE_UNION;
        }
    }

    ColumnType type() {
        return switch (layout) {
            case NULL, BITS, NUMBER, FIXED, DECIMAL, VARIABLE, VIEW -> source.type();
            case DICTIONARY, RUNS -> children.getLast().type();
            case LIST, LIST_VIEW, FIXED_LIST, MAP, STRUCT, SPARSE_UNION, DENSE_UNION -> ColumnType.JSON;
        };
    }

    /** Reads the fields of one schema. */
    static final class Parser {
        /** The shape of each dictionary's values, by its id. */
        final Map<Long, Shape> dictionaries = new HashMap<>();

        private final ByteOrder order;
        /** Damaged offsets can make fields share children, and so multiply without end. */
        private int fieldsLeft;

        Parser(Schema schema) {
            order = schema.endianness() == Endianness.Big ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
            fieldsLeft = schema.getByteBuffer().capacity() / Integer.BYTES;
        }

        ByteOrder order() {
            return order;
        }

        Shape parse(Field field, int depth) {
            BinaryInput.check(fieldsLeft-- > 0, "its schema has no end");
            Limits.check(depth, Limits.JSON_DEPTH, "levels of nesting");
            List<Shape> children = new ArrayList<>();
            for (int i = 0; i < field.childrenLength(); i++) {
                children.add(parse(field.children(i), depth + 1));
            }
            Shape bare = ofType(field);
            String name = Objects.requireNonNullElse(field.name(), "");
            Shape values = new Shape(name, bare.layout, bare.width, bare.source, children, bare.ids);
            DictionaryEncoding dictionary = field.dictionary();
            if (dictionary == null) {
                return values;
            }
            dictionaries.put(dictionary.id(), values);
            Int index = dictionary.indexType();
            Shape indexes = index == null ? of(Layout.NUMBER, Integer.BYTES, SourceType.INT) : integer(index);
            return new Shape(
                    name, Layout.DICTIONARY, indexes.width, indexes.source, List.of(values), List.of(dictionary.id()));
        }

        private Shape ofType(Field field) {
            return switch (field.typeType()) {
                case Type.Null -> of(Layout.NULL, 0, SourceType.TEXT);
                case Type.Bool -> of(Layout.BITS, 0, SourceType.BOOLEAN);
                case Type.Int -> integer((Int) field.type(new Int()));
                case Type.FloatingPoint -> floating(((FloatingPoint) field.type(new FloatingPoint())).precision());
                case Type.Decimal -> {
                    Decimal type = (Decimal) field.type(new Decimal());
                    BinaryInput.check(
                            List.of(32, 64, 128, 256).contains(type.bitWidth()), "a decimal has an impossible width");
                    yield of(
                            type.bitWidth() <= Long.SIZE ? Layout.NUMBER : Layout.DECIMAL,
                            type.bitWidth() / Byte.SIZE,
                            SourceType.decimal(type.precision(), type.scale()));
                }
                case Type.Date ->
                    ((Date) field.type(new Date())).unit() == DateUnit.DAY
                            ? of(Layout.NUMBER, Integer.BYTES, SourceType.DATE)
                            : of(
                                    Layout.NUMBER,
                                    Long.BYTES,
                                    SourceType.ofLong(ColumnType.DATE, (millis, _) -> days(millis)));
                case Type.Time -> {
                    Time type = (Time) field.type(new Time());
                    yield of(Layout.NUMBER, type.bitWidth() / Byte.SIZE, SourceType.time(digits(type.unit())));
                }
                case Type.Timestamp -> {
                    Timestamp type = (Timestamp) field.type(new Timestamp());
                    yield of(
                            Layout.NUMBER,
                            Long.BYTES,
                            SourceType.timestamp(
                                    digits(type.unit()),
                                    !com.google.common.base.Strings.isNullOrEmpty(type.timezone())));
                }
                case Type.Duration ->
                    of(
                            Layout.NUMBER,
                            Long.BYTES,
                            SourceType.duration(digits(((Duration) field.type(new Duration())).unit())));
                case Type.Interval -> interval(((Interval) field.type(new Interval())).unit());
                case Type.FixedSizeBinary ->
                    of(
                            Layout.FIXED,
                            ((FixedSizeBinary) field.type(new FixedSizeBinary())).byteWidth(),
                            has(field, EXTENSION_KEY, "arrow.uuid") ? SourceType.uuid() : SourceType.BYTES);
                case Type.Binary -> of(Layout.VARIABLE, Integer.BYTES, SourceType.BYTES);
                case Type.LargeBinary -> of(Layout.VARIABLE, Long.BYTES, SourceType.BYTES);
                case Type.BinaryView -> of(Layout.VIEW, 0, SourceType.BYTES);
                case Type.Utf8 -> of(Layout.VARIABLE, Integer.BYTES, text(field));
                case Type.LargeUtf8 -> of(Layout.VARIABLE, Long.BYTES, text(field));
                case Type.Utf8View -> of(Layout.VIEW, 0, text(field));
                case Type.List -> nested(Layout.LIST, Integer.BYTES);
                case Type.LargeList -> nested(Layout.LIST, Long.BYTES);
                case Type.ListView -> nested(Layout.LIST_VIEW, Integer.BYTES);
                case Type.LargeListView -> nested(Layout.LIST_VIEW, Long.BYTES);
                case Type.FixedSizeList ->
                    nested(Layout.FIXED_LIST, ((FixedSizeList) field.type(new FixedSizeList())).listSize());
                case Type.Map -> nested(Layout.MAP, Integer.BYTES);
                case Type.Struct_ -> nested(Layout.STRUCT, 0);
                case Type.RunEndEncoded -> nested(Layout.RUNS, 0);
                case Type.Union -> union((Union) field.type(new Union()), field.childrenLength());
                default ->
                    throw new SchemaException(
                            "column " + field.name() + " has the unknown Arrow type " + field.typeType());
            };
        }

        private static Shape of(Layout layout, int width, SourceType source) {
            return new Shape("", layout, width, source, List.of(), List.of());
        }

        private static Shape nested(Layout layout, int width) {
            return of(layout, width, SourceType.BYTES);
        }

        private static Shape union(Union type, int members) {
            List<Long> ids = IntStream.range(0, members)
                    .mapToObj(i -> (long) (type.typeIdsLength() == 0 ? i : type.typeIds(i)))
                    .toList();
            return new Shape(
                    "",
                    type.mode() == UnionMode.Dense ? Layout.DENSE_UNION : Layout.SPARSE_UNION,
                    Integer.BYTES,
                    SourceType.BYTES,
                    List.of(),
                    ids);
        }

        private static Shape integer(Int type) {
            int bits = type.bitWidth();
            return of(
                    Layout.NUMBER,
                    bits / Byte.SIZE,
                    !type.isSigned()
                            ? SourceType.unsigned(bits)
                            : bits == Long.SIZE ? SourceType.LONG : SourceType.INT);
        }

        private static Shape floating(short precision) {
            return switch (precision) {
                case Precision.HALF ->
                    of(
                            Layout.NUMBER,
                            Short.BYTES,
                            SourceType.ofLong(
                                    ColumnType.FLOAT,
                                    (bits, _) -> Values.sortable(Float.float16ToFloat((short) bits))));
                case Precision.SINGLE ->
                    of(
                            Layout.NUMBER,
                            Float.BYTES,
                            SourceType.ofLong(
                                    ColumnType.FLOAT, (bits, _) -> Values.sortable(Float.intBitsToFloat((int) bits))));
                default ->
                    of(
                            Layout.NUMBER,
                            Double.BYTES,
                            SourceType.ofLong(
                                    ColumnType.DOUBLE, (bits, _) -> Values.sortable(Double.longBitsToDouble(bits))));
            };
        }

        private Shape interval(short unit) {
            int width = Integer.BYTES << Objects.checkIndex(unit, IntervalUnit.names.length);
            return of(Layout.FIXED, width, SourceType.ofBytes(ColumnType.TEXT, (bytes, at, length, out) -> {
                ByteBuffer parts = ByteBuffer.wrap(bytes, at, length).order(order);
                return SourceType.add(
                        switch (unit) {
                            case IntervalUnit.YEAR_MONTH -> SourceType.interval(parts.getInt(), 0, 0, 0);
                            case IntervalUnit.DAY_TIME -> SourceType.interval(0, parts.getInt(), parts.getInt(), 3);
                            default -> SourceType.interval(parts.getInt(), parts.getInt(), parts.getLong(), 9);
                        },
                        out);
            }));
        }

        private static int digits(short timeUnit) {
            return 3 * Objects.checkIndex(timeUnit, org.apache.arrow.flatbuf.TimeUnit.names.length);
        }

        private static long days(long millis) {
            if (millis % MILLIS_PER_DAY != 0) {
                throw SourceType.cannotHold("date64", millis, "it is not a whole day");
            }
            return millis / MILLIS_PER_DAY;
        }

        private static SourceType text(Field field) {
            if (has(field, EXTENSION_KEY, JSON_EXTENSION)) {
                return SourceType.json();
            }
            return has(field, FileTypes.TYPE_KEY, FileTypes.DECIMAL_MARK)
                    ? SourceType.spelledDecimal()
                    : SourceType.TEXT;
        }

        private static boolean has(Field field, String key, String value) {
            return IntStream.range(0, field.customMetadataLength())
                    .mapToObj(field::customMetadata)
                    .anyMatch(pair -> key.equals(pair.key()) && value.equals(pair.value()));
        }
    }
}
