package dev.basalt.spark;

import dev.basalt.Basalt;
import dev.basalt.bulk.BulkWriter;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The table that a DataFrame becomes.
 *
 * @param key empty for a byte table
 */
record Target(String table, StructType fields, List<String> key) implements Serializable {
    private static final List<String> BYTE_COLUMNS = List.of("key", "value");

    Target {
        if (key.isEmpty()
                && !(List.of(fields.fieldNames()).equals(BYTE_COLUMNS)
                        && Stream.of(fields.fields())
                                .allMatch(field -> field.dataType() instanceof BinaryType
                                        || field.dataType() instanceof StringType))) {
            throw new SchemaException("name the key's columns in the option key; only the two binary or string columns"
                    + " key and value, which make a byte table, need none");
        }
    }

    List<String> order() {
        return key.isEmpty() ? BYTE_COLUMNS.subList(0, 1) : key;
    }

    /** Empty for a byte table. */
    Optional<Schema> schema() {
        if (key.isEmpty()) {
            return Optional.empty();
        }
        Schema.Builder schema = Schema.builder();
        for (StructField field : fields.fields()) {
            schema.column(field.name(), SparkTypes.stored(field));
        }
        return Optional.of(schema.key(key.toArray(String[]::new)).build());
    }

    BulkWriter create(Path file) {
        return schema().map(schema -> BulkWriter.create(file, schema)).orElseGet(() -> BulkWriter.create(file));
    }

    /** In one atomic step, in a store that is made if there is none. */
    void load(Path store, List<Path> files, boolean replace) {
        try (Basalt db = Basalt.open(store)) {
            if (files.isEmpty()) {
                Optional<Schema> schema = schema();
                String name = schema.isPresent()
                        ? db.table(table, schema.get()).name()
                        : db.table(table).name();
                if (replace) {
                    db.truncateTable(name);
                }
            } else if (replace) {
                db.ingestReplacing(table, files);
            } else {
                db.ingest(table, files);
            }
        }
    }
}
