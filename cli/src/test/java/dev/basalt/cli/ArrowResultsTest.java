package dev.basalt.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.formats.arrow.ArrowResults;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** This is the lowest module that has both the driver and the formats. */
class ArrowResultsTest {
    @Test
    void aResultSetIsAnArrowReader(@TempDir Path directory) throws Exception {
        try (Connection connection = DriverManager.getConnection("jdbc:basalt:" + directory.resolve("db"));
                Statement statement = connection.createStatement();
                BufferAllocator allocator = new RootAllocator()) {
            statement.execute("CREATE TABLE t (id BIGINT PRIMARY KEY, word VARCHAR)");
            statement.execute("INSERT INTO t VALUES (1, 'one'), (2, NULL), (3, 'three')");
            statement.setMaxRows(2);
            try (ResultSet rows = statement.executeQuery("SELECT id, word FROM t ORDER BY id");
                    ArrowReader reader = ArrowResults.reader(rows, allocator)) {
                assertTrue(reader.loadNextBatch());
                assertEquals(
                        "id\tword\n1\tone\n2\tnull\n",
                        reader.getVectorSchemaRoot().contentToTSVString());
                assertFalse(reader.loadNextBatch());
            }
        }
    }
}
