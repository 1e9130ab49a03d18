package dev.basalt.jvm;

import static dev.basalt.jvm.Numbered.key;
import static dev.basalt.jvm.Numbered.value;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Cursor;
import dev.basalt.Harness;
import dev.basalt.Table;
import dev.basalt.model.KeyRange;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnScan;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LargeValuesTest {
    private static final int VALUE_BYTES = 100 << 20;
    private static final List<String> HEAP = List.of("-Xmx512m");

    @Test
    void valuesOf100MiBWorkInAHeapOf512MiBAndSurviveAKill(@TempDir Path directory) throws Exception {
        String count = "" + Harness.scaled(3, 12);
        try (ChildJvm writer = new ChildJvm(directory, Writer.class, HEAP, count)) {
            writer.awaitOutput("acknowledged");
        }
        assertEquals("intact", ChildJvm.answer(directory, Reader.class, HEAP, count));
    }

    static final class Writer {
        private Writer() {}

        static void main(String[] args) throws IOException {
            int last = Integer.parseInt(args[0]) - 1;
            Basalt db = Basalt.open(Path.of("store"));
            Table table = db.table("t");
            // A run that overlaps all the later ones, so that compaction has to merge and cannot just move files.
            table.put(key(0), value(-1));
            table.put(key(last), value(-1));
            db.flush();
            for (int number = last - 1; number >= 0; number--) {
                table.put(key(number), value(number, VALUE_BYTES));
                assertArrayEquals(value(number, VALUE_BYTES), table.get(key(number)));
            }
            db.flush();
            db.compact();
            db.cool();
            table.put(key(last), value(last, VALUE_BYTES));
            check(table, last + 1);
            System.out.println("acknowledged");
            // Waits to be killed, with the last value in the log alone.
            System.out.println(System.in.read());
        }
    }

    static final class Reader {
        private Reader() {}

        static void main(String[] args) {
            try (Basalt db = Basalt.open(Path.of("store"))) {
                check(db.table("t"), Integer.parseInt(args[0]));
            }
            assertTrue(Basalt.verify(Path.of("store")).isSound());
            System.out.println("intact");
        }
    }

    private static void check(Table table, int count) {
        try (Cursor cursor = table.scan(KeyRange.all())) {
            for (int number = 0; number < count; number++) {
                assertTrue(cursor.next());
                assertTrue(Arrays.equals(value(number, VALUE_BYTES), cursor.value()));
            }
            assertFalse(cursor.next());
        }
        long bytes = 0;
        try (ColumnScan scan = Stores.scanColumns(table)) {
            BatchCursor batches = scan.batches();
            for (ColumnBatch batch = batches.next(); batch != null; batch = batches.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    bytes += batch.column(1).strings().length(row);
                }
            }
        }
        assertEquals((long) count * VALUE_BYTES, bytes);
    }
}
