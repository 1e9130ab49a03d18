package dev.basalt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.core.testing.ManualClock;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnScan;
import dev.basalt.scan.ColumnSource;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Opens a real store for each test, with a clock that the test moves. */
abstract class StoreTest {
    /** Where the rows written so far lie. Every answer must be the same in each. */
    enum Place {
        MEMTABLE,
        SSTABLE,
        STRIPES,
        REOPENED
    }

    final ManualClock clock = new ManualClock();

    @TempDir
    Path directory;

    Basalt db;

    @BeforeEach
    void open() {
        db = Basalt.open(directory, Options.defaults().withClock(clock));
    }

    @AfterEach
    void close() {
        db.close();
    }

    void moveTo(Place place) {
        switch (place) {
            case MEMTABLE -> {}
            case SSTABLE -> db.flush();
            case STRIPES -> db.cool();
            case REOPENED -> {
                close();
                open();
            }
        }
    }

    static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    static String text(byte[] bytes) {
        return bytes == null ? null : new String(bytes, UTF_8);
    }

    static List<String> entries(Cursor cursor) {
        try (cursor) {
            List<String> entries = new ArrayList<>();
            while (cursor.next()) {
                entries.add(text(cursor.key()) + "=" + text(cursor.value()));
            }
            return entries;
        }
    }

    static <R> List<R> rows(RecordCursor<R> cursor) {
        try (cursor) {
            List<R> rows = new ArrayList<>();
            while (cursor.next()) {
                rows.add(cursor.value());
            }
            return rows;
        }
    }

    /** One column's values by column scan, as sorted text. */
    static List<String> column(ColumnSource table, String name, Filter filter) {
        List<String> values = new ArrayList<>();
        try (ColumnScan scan = table.scanColumns(List.of(name), filter, KeyRange.all())) {
            BatchCursor batches = scan.batches();
            for (ColumnBatch batch = batches.next(); batch != null; batch = batches.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    Object value = batch.column(0).get(row);
                    values.add(value instanceof byte[] bytes ? text(bytes) : String.valueOf(value));
                }
            }
        }
        Collections.sort(values);
        return values;
    }

    static void assertRefused(Class<? extends Exception> type, String mentioning, Runnable call) {
        String message = assertThrows(type, call::run).getMessage();
        assertTrue(message.contains(mentioning), message);
    }
}
