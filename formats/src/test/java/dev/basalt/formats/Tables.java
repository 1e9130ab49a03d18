package dev.basalt.formats;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Durability;
import dev.basalt.Options;
import dev.basalt.RecordCursor;
import dev.basalt.core.io.LocalDirectory;
import dev.basalt.model.BasaltException;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.function.Executable;

/** Tables and files for the tests of import and export. */
final class Tables {
    private Tables() {}

    static Basalt open(Path directory) {
        return Basalt.open(directory, Options.defaults().withDurability(Durability.BUFFERED));
    }

    static List<Row> rows(Basalt db, String table) {
        List<Row> rows = new ArrayList<>();
        try (RecordCursor<Row> cursor = db.rows(table).scan(KeyRange.all())) {
            while (cursor.next()) {
                rows.add(cursor.value());
            }
        }
        return rows;
    }

    /** Each row's values, with commas between. */
    static List<String> lines(Basalt db, String table) {
        return rows(db, table).stream()
                .map(row -> row.schema().columns().stream()
                        .map(column -> String.valueOf(row.get(column.name())))
                        .collect(Collectors.joining(",")))
                .toList();
    }

    static Import csv(String text) {
        return Import.from(new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)), "in.csv");
    }

    static List<String> files(Path directory) {
        return new LocalDirectory(directory).list().stream().sorted().toList();
    }

    static void assertFails(Executable work, String... parts) {
        String message = assertThrows(BasaltException.class, work).getMessage();
        for (String part : parts) {
            assertTrue(message.contains(part), () -> part + " is missing from: " + message);
        }
    }
}
