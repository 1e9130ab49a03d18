package dev.basalt;

import dev.basalt.core.row.Cells;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import dev.basalt.report.IndexInfo;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rows as a Java record, with fields matched to columns by name. Immutable. */
final class RecordShape<R extends Record> implements Shape<R> {
    /** Reflection is slow, and a transaction opens its tables each time it runs. */
    private static final ClassValue<RecordShape<?>> WITHOUT_JSON = new ClassValue<>() {
        @Override
        protected RecordShape<?> computeValue(Class<?> type) {
            return new RecordShape<>(type.asSubclass(Record.class), null);
        }
    };

    private final Class<R> type;
    private final RecordField[] fields;
    private final MethodHandle constructor;
    private final Schema schema;
    /** The fields marked {@link Index}, by the name that they give. */
    private final Map<String, List<RecordComponent>> indexed = new LinkedHashMap<>();

    private RecordShape(Class<R> type, @Nullable JsonCodec json) {
        this.type = type;
        RecordComponent[] components = type.getRecordComponents();
        fields = new RecordField[components.length];
        Schema.Builder builder = Schema.builder();
        try {
            for (int i = 0; i < fields.length; i++) {
                RecordField field = new RecordField(components[i], json);
                fields[i] = field;
                Index index = components[i].getAnnotation(Index.class);
                if (index != null) {
                    indexed.computeIfAbsent(index.name().isEmpty() ? field.name : index.name(), _ -> new ArrayList<>())
                            .add(components[i]);
                }
                builder = field.isNullable
                        ? builder.column(field.name, field.type)
                        : builder.required(field.name, field.type);
            }
            Constructor<R> canonical = type.getDeclaredConstructor(
                    Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
            canonical.setAccessible(true);
            constructor = MethodHandles.lookup()
                    .unreflectConstructor(canonical)
                    .asFixedArity()
                    .asSpreader(Object[].class, fields.length)
                    .asType(MethodType.methodType(Object.class, Object[].class));
        } catch (ReflectiveOperationException | InaccessibleObjectException e) {
            throw new SchemaException(
                    "record " + type.getName() + " cannot be read: its module must open its package", e);
        }
        String[] key = Arrays.stream(fields)
                .filter(field -> field.isKey)
                .map(field -> field.name)
                .toArray(String[]::new);
        if (key.length == 0) {
            throw new SchemaException("record " + type.getSimpleName() + " needs at least one field marked @Key");
        }
        schema = builder.key(key).build();
    }

    @SuppressWarnings("unchecked") // Each class is cached under its own shape.
    static <R extends Record> RecordShape<R> of(Class<R> type, @Nullable JsonCodec json) {
        return json == null ? (RecordShape<R>) WITHOUT_JSON.get(type) : new RecordShape<>(type, json);
    }

    /** The schema of a new table for this record. */
    Schema schema() {
        return schema;
    }

    /** The indexes that the record asks of a table. One of several fields is unique if any of them says so. */
    List<IndexInfo> indexes(String table) {
        return indexed.entrySet().stream()
                .map(index -> new IndexInfo(
                        indexName(table, index.getKey()),
                        table,
                        index.getValue().stream().map(RecordComponent::getName).toList(),
                        index.getValue().stream()
                                .anyMatch(field ->
                                        field.getAnnotation(Index.class).unique())))
                .toList();
    }

    static String indexName(String table, String declared) {
        return table + "_" + declared;
    }

    /** The schema that the record asks of an existing table: its own, with the table's types where they fit. */
    Schema adaptedTo(Schema stored) {
        List<Column> columns = new ArrayList<>();
        for (int i = 0; i < fields.length; i++) {
            Column own = schema.columns().get(i);
            ColumnType existing =
                    stored.has(own.name()) ? stored.column(own.name()).type() : own.type();
            columns.add(
                    new Column(own.id(), own.name(), fields[i].fits(existing) ? existing : own.type(), own.nullable()));
        }
        return new Schema(columns, schema.key().stream().map(Column::name).toList());
    }

    /** A field that the schema lacks reads null, as in a snapshot from before its column was added. */
    @Override
    public Mapping<R> mapTo(Schema stored) {
        SchemaChanges.missingFrom(stored, adaptedTo(stored), toString());
        int[] cellOfField = Arrays.stream(fields)
                .mapToInt(field -> stored.has(field.name) ? stored.indexOf(field.name) : -1)
                .toArray();
        Column[] columns = stored.columns().toArray(Column[]::new);
        return new Mapping<>() {
            @Override
            public Schema schema() {
                return stored;
            }

            @Override
            public R read(Cells cells) {
                @Nullable Object[] values = new Object[fields.length];
                for (int i = 0; i < values.length; i++) {
                    int cell = cellOfField[i];
                    values[i] = fields[i].convert(cell < 0 ? null : cells.get(cell, columns[cell].type()));
                }
                try {
                    return type.cast((Object) constructor.invokeExact(values));
                } catch (Throwable e) {
                    throw thrownByRecord(e);
                }
            }

            @Override
            public void write(R row, Cells cells) {
                for (int i = 0; i < fields.length; i++) {
                    Object value;
                    try {
                        value = fields[i].get(row);
                    } catch (Throwable e) {
                        throw thrownByRecord(e);
                    }
                    int cell = cellOfField[i];
                    if (cell >= 0) {
                        cells.set(cell, columns[cell], value);
                    } else if (value != null) {
                        throw new SchemaException(
                                "field " + fields[i] + " has a value, and the table has no column for it");
                    }
                }
            }
        };
    }

    @Override
    public String toString() {
        return "record " + type.getSimpleName();
    }

    /** A record's own constructor and accessors declare no checked exceptions. */
    private RuntimeException thrownByRecord(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException unchecked
                ? unchecked
                : new SchemaException(this + " threw " + thrown, thrown);
    }
}
