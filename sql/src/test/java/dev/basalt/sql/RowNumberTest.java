package dev.basalt.sql;

import dev.basalt.bulk.BulkWriter;
import dev.basalt.bulk.load.RowNumbers;
import dev.basalt.model.Schema;
import dev.basalt.sql.model.SqlState;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An insert takes its row numbers before it commits, and rows that bypass SQL may come to have the same. */
class RowNumberTest extends SqlFixture {
    private void appendNumbered(long number, String text) {
        Schema schema = store.schema("notes").orElseThrow();
        Path file = directory.resolve("appended.sst");
        try (BulkWriter writer = BulkWriter.create(file, schema)) {
            writer.add(schema.row(schema.columns().stream()
                    .map(column -> column.name().equals(RowNumbers.COLUMN) ? (Object) number : text)
                    .toArray()));
            writer.finish();
        }
        store.ingest("notes", List.of(file));
    }

    @Test
    void anInsertDoesNotOverwriteARowThatWasImportedMeanwhile() {
        run("CREATE TABLE notes (s TEXT)");
        run("BEGIN");
        run("INSERT INTO notes VALUES ('inserted')");
        appendNumbered(1, "imported");
        fails(SqlState.CONFLICT, "COMMIT");
        gives("imported", "SELECT s FROM notes");
    }

    @Test
    void insertsStillDoNotConflictWithEachOther() {
        run("CREATE TABLE notes (s TEXT)");
        run("BEGIN");
        run("INSERT INTO notes VALUES ('first')");
        try (Session other = new Session(store)) {
            other.execute("INSERT INTO notes VALUES ('second')").close();
        }
        run("COMMIT");
        gives("first second", "SELECT s FROM notes ORDER BY s");
    }
}
