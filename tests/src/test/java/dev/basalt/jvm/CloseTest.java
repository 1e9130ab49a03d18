package dev.basalt.jvm;

import static dev.basalt.jvm.Numbered.key;
import static dev.basalt.jvm.Numbered.value;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Sets;
import dev.basalt.Basalt;
import dev.basalt.Batch;
import dev.basalt.Cursor;
import dev.basalt.Durability;
import dev.basalt.Harness;
import dev.basalt.Options;
import dev.basalt.Snapshot;
import dev.basalt.Table;
import dev.basalt.TableReader;
import dev.basalt.Transaction;
import dev.basalt.model.ClosedException;
import dev.basalt.model.KeyRange;
import dev.basalt.model.StoreLockedException;
import dev.basalt.scan.ColumnScan;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CloseTest {
    private static final int ROWS = 3000;
    private static final int THREADS = 8;

    @TempDir
    Path directory;

    @Test
    void eightThreadsScanningThroughACloseGetRightDataOrClosed() throws Exception {
        for (int round = 0; round < Harness.scaled(5, 300); round++) {
            try (ExecutorService threads = Executors.newFixedThreadPool(THREADS)) {
                List<Future<?>> readers = new ArrayList<>();
                try (Basalt db = Basalt.open(directory.resolve("store" + round), Stores.BUFFERED)) {
                    Table table = Stores.inEveryLayout(db, ROWS);
                    TableReader then = db.snapshot().table("t");
                    CountDownLatch underWay = new CountDownLatch(THREADS);
                    for (int thread = 0; thread < THREADS; thread++) {
                        int way = thread;
                        readers.add(threads.submit(() -> assertThrows(ClosedException.class, () -> {
                            underWay.countDown();
                            while (true) {
                                Stores.check(way % 2 == 0 ? table : then, ROWS, way);
                            }
                        })));
                    }
                    underWay.await();
                }
                for (Future<?> reader : readers) {
                    reader.get();
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aWriteThatMeetsACloseIsKeptOrRefusedAsClosed(Durability durability) throws Exception {
        Options options = Options.defaults().withDurability(durability).withMemoryBudget(64 << 10);
        for (int round = 0; round < Harness.scaled(3, 300); round++) {
            Path store = directory.resolve("store" + round);
            AtomicInteger next = new AtomicInteger();
            Set<Integer> acknowledged = ConcurrentHashMap.newKeySet();
            try (ExecutorService threads = Executors.newFixedThreadPool(THREADS)) {
                List<Future<?>> writers = new ArrayList<>();
                try (Basalt db = Basalt.open(store, options)) {
                    Table table = db.table("t");
                    for (int thread = 0; thread < THREADS; thread++) {
                        int way = thread;
                        writers.add(threads.submit(() -> assertThrows(ClosedException.class, () -> {
                            while (true) {
                                int number = next.getAndIncrement();
                                write(db, table, number, way);
                                acknowledged.add(number);
                            }
                        })));
                    }
                    Stores.await("writes are under way", () -> acknowledged.size() > 300);
                }
                for (Future<?> writer : writers) {
                    writer.get();
                }
            }
            try (Basalt db = Basalt.open(store, options)) {
                for (int number = 0; number < next.get(); number++) {
                    assertArrayEquals(
                            acknowledged.contains(number) ? value(number) : null,
                            db.table("t").get(key(number)));
                }
            }
        }
    }

    private static void write(Basalt db, Table table, int number, int way) {
        switch (way % 4) {
            case 0 -> table.put(key(number), value(number));
            case 1 -> table.update(key(number), _ -> value(number));
            case 2 ->
                db.transact(transaction -> transaction.table("t").compareAndSet(key(number), null, value(number)));
            default -> {
                db.compact();
                table.put(key(number), value(number));
            }
        }
    }

    @Test
    void oldHandlesThrowClosedAndClosingAgainIsHarmless() {
        Basalt db = Basalt.open(directory, Stores.BUFFERED);
        Table table = Stores.inEveryLayout(db, ROWS);
        Snapshot snapshot = db.snapshot();
        TableReader then = snapshot.table("t");
        Cursor cursor = table.scan(KeyRange.all());
        assertTrue(cursor.next());
        ColumnScan columns = Stores.scanColumns(table);
        Transaction transaction = db.begin();
        db.close();

        for (Executable call : List.<Executable>of(
                cursor::next,
                cursor::value,
                () -> columns.batches().next(),
                () -> then.get(key(1)),
                () -> then.scan(KeyRange.all()),
                () -> table.get(key(1)),
                () -> table.put(key(1), value(1)),
                transaction::commit,
                db::snapshot,
                db::stats,
                db::flush,
                db::cool)) {
            assertThrows(ClosedException.class, call);
        }
        try (Basalt reopened = Basalt.open(directory)) {
            cursor.close();
            columns.close();
            snapshot.close();
            transaction.close();
            db.close();
            assertThrows(StoreLockedException.class, () -> Basalt.open(directory));
            assertTrue(Numbered.isHeldBy(reopened.table("t"), ROWS));
        }
    }

    /** In a JVM of its own, because libraries do such things as they load. */
    @Test
    void noThreadRemainsAndNoSystemPropertyHasChanged() throws Exception {
        Files.writeString(directory.resolve("system.properties"), "planted=true");
        assertEquals("threads [] properties []", ChildJvm.answer(directory, Traces.class, List.of()));
    }

    static final class Traces {
        private Traces() {}

        static void main() {
            // The JDK sets a property of its own when first asked for the zone.
            var _ = TimeZone.getDefault();
            Map<Object, Object> properties = Map.copyOf(System.getProperties());
            Set<Thread> threads = Thread.getAllStackTraces().keySet();
            for (Durability durability : Durability.values()) {
                try (Basalt db =
                        Basalt.open(Path.of("store"), Options.defaults().withDurability(durability))) {
                    Table table = Stores.inEveryLayout(db, ROWS);
                    db.writeAsync(new Batch().put(table, key(0), value(0))).join();
                    Stores.checkByColumn(table, ROWS);
                }
            }
            System.out.println("threads "
                    + Thread.getAllStackTraces().keySet().stream()
                            .filter(thread -> !threads.contains(thread) && !isTheJdks(thread))
                            .toList()
                    + " properties "
                    + Sets.symmetricDifference(
                            properties.entrySet(),
                            Map.copyOf(System.getProperties()).entrySet()));
        }

        /** The JDK's shared pools, on which futures complete, keep their threads for a while. */
        private static boolean isTheJdks(Thread thread) {
            return thread instanceof ForkJoinWorkerThread
                    || thread.getName().startsWith("VirtualThread-")
                    || thread.getName().startsWith("ForkJoinPool");
        }
    }
}
