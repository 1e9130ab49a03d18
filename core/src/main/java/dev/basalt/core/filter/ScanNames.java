package dev.basalt.core.filter;

import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.JsonField;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The columns that one scan can name: its table's, and JSON fields of those, which get ids as they are met. Any thread may call. */
public final class ScanNames {
    private final Schema schema;
    private final Map<String, Field> fieldsByName = new ConcurrentHashMap<>();
    private final Map<Integer, Field> fieldsById = new ConcurrentHashMap<>();

    /** They count down from here, far above any table's. */
    private final AtomicInteger nextId = new AtomicInteger(Integer.MAX_VALUE);

    /** A field as a column of the scan, and the id of the column that holds its documents. */
    public record Field(Column column, int documentsId, JsonField field) {}

    public ScanNames(Schema schema) {
        this.schema = schema;
    }

    public Column column(String name) {
        JsonField.Reference reference = schema.has(name) ? null : JsonField.Reference.parse(name);
        return reference == null
                ? schema.column(name)
                : fieldsByName.computeIfAbsent(name, _ -> add(name, reference)).column();
    }

    private Field add(String name, JsonField.Reference reference) {
        Column documents = schema.column(reference.column());
        if (documents.type().isStoredAsLong() || documents.type().kind() == ColumnType.Kind.DECIMAL) {
            throw new SchemaException("column " + documents.name() + " is " + documents.type()
                    + ", and only JSON, text and bytes have fields");
        }
        Column column =
                new Column(nextId.getAndDecrement(), name, reference.field().type(), true);
        Field field = new Field(column, documents.id(), reference.field());
        fieldsById.put(column.id(), field);
        return field;
    }

    /** For an id that {@link #column} has given. */
    public Column column(int id) {
        Field field = field(id);
        return field != null ? field.column() : schema.columns().get(schema.indexOfId(id));
    }

    /** Null for any id but a field's. */
    public @Nullable Field field(int id) {
        return fieldsById.get(id);
    }
}
