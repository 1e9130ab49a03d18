package dev.basalt.crash;

import static dev.basalt.crash.Contents.bytes;
import static dev.basalt.crash.Contents.text;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Batch;
import dev.basalt.Cursor;
import dev.basalt.Durability;
import dev.basalt.Key;
import dev.basalt.Options;
import dev.basalt.RecordTable;
import dev.basalt.Table;
import dev.basalt.model.KeyRange;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/**
 * A process that writes until it is killed, and prints {@code thread count} after each acknowledged batch. A thread's
 * count alone decides what the store must hold for it, so any gap or half a batch shows.
 */
final class BusyWriter {
    static final int THREADS = 4;
    private static final int SLOTS = 300;

    record Slot(@Key long thread, @Key long slot, long count) {}

    private BusyWriter() {}

    public static void main(String[] args) throws IOException {
        Thread.setDefaultUncaughtExceptionHandler((_, e) -> {
            System.getLogger("writer").log(System.Logger.Level.ERROR, "The writer failed", e);
            Runtime.getRuntime().halt(1);
        });
        Basalt db = Basalt.open(
                Path.of(args[0]),
                Options.defaults()
                        .withDurability(Durability.valueOf(args[1]))
                        .withMemoryBudget(64 << 10)
                        .withColdAfter(Duration.ofMillis(40)));
        createTables(db);
        for (int i = 0; i < THREADS; i++) {
            int thread = i;
            Thread.ofPlatform().start(() -> write(db, thread));
        }
        // Ends with its parent, should that die first.
        System.in.readAllBytes();
        Runtime.getRuntime().halt(1);
    }

    static void createTables(Basalt db) {
        db.table("counts");
        db.table("values");
        db.table("slots", Slot.class);
    }

    private static void write(Basalt db, int thread) {
        Table counts = db.table("counts");
        Table values = db.table("values");
        RecordTable<Slot> slots = db.table("slots", Slot.class);
        for (long count = count(db, thread) + 1; true; count++) {
            db.write(new Batch()
                    .delete(values, valueKey(thread, count - SLOTS))
                    .put(values, valueKey(thread, count), value(count))
                    .put(slots, new Slot(thread, count % SLOTS, count))
                    .put(counts, bytes("" + thread), bytes("" + count)));
            System.out.println(thread + " " + count);
            if (thread == 0 && count % 100 == 0) {
                db.table("passing").put(bytes("key"), bytes("value"));
                db.dropTable("passing");
                db.cool();
            }
        }
    }

    /** Checks that the store holds exactly the first so many batches of a thread, and returns how many. */
    static long checkedCount(Basalt db, int thread) {
        long last = count(db, thread);
        RecordTable<Slot> slots = db.table("slots", Slot.class);
        try (Cursor values = db.table("values").scan(KeyRange.prefix(bytes(thread + " ")))) {
            for (long count = Math.max(1, last - SLOTS + 1); count <= last; count++) {
                assertEquals(new Slot(thread, count % SLOTS, count), slots.get((long) thread, count % SLOTS));
                assertTrue(values.next());
                assertArrayEquals(valueKey(thread, count), values.key());
                assertArrayEquals(value(count), values.value());
            }
            assertFalse(values.next());
        }
        return last;
    }

    private static long count(Basalt db, int thread) {
        byte[] count = db.table("counts").get(bytes("" + thread));
        return count == null ? 0 : Long.parseLong(text(count));
    }

    private static byte[] valueKey(int thread, long count) {
        return bytes(thread + " " + (2_000_000_000 + count));
    }

    private static byte[] value(long count) {
        return bytes((count + " ").repeat((int) (count % 40)));
    }
}
