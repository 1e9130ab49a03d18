package dev.basalt.history;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Batch;
import dev.basalt.Harness;
import dev.basalt.Index;
import dev.basalt.Key;
import dev.basalt.Loads;
import dev.basalt.RecordTable;
import dev.basalt.Transaction;
import dev.basalt.core.Mutation;
import dev.basalt.core.row.RowFormat;
import dev.basalt.core.testing.Entries;
import dev.basalt.model.DuplicateException;
import dev.basalt.model.KeyRange;
import dev.basalt.store.Ingestion;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** A random history in which most writes would break a unique index, against a map. */
class UniqueIndexTest {
    private static final int KEYS = 60;

    record Seat(@Key int id, @Index(unique = true) Integer number) {}

    private record Held(Integer number, long expiresAt) {}

    private final Rig rig = new Rig(2 * Rig.KIB, 2 * Rig.KIB, 0);
    private final Random random = rig.random;
    private NavigableMap<Integer, Held> model = new TreeMap<>();
    private RecordTable<Seat> seats = rig.db.table("seats", Seat.class);
    private int refused;

    @Test
    void aChangeIsRefusedExactlyWhenItWouldLeaveTwoLiveRowsWithOneValue() {
        int steps = Harness.scaled(3000, 100_000);
        try (rig) {
            for (int step = 0; step < steps; step++) {
                int pick = random.nextInt(100);
                if (pick < 85) {
                    batch(pick < 25);
                } else if (pick < 90) {
                    ingest(pick == 85 ? Ingestion.Mode.REPLACE : Ingestion.Mode.APPEND);
                } else if (pick < 99) {
                    rig.tick();
                } else {
                    rig.reopen();
                    seats = rig.db.table("seats", Seat.class);
                }
                assertEquals(live(model), seats.index("number").find(), "step " + step);
            }
        }
        assertTrue(refused > steps / 10 && refused < steps * 3 / 4, refused + " refusals");
    }

    private List<Seat> live(Map<Integer, Held> rows) {
        return rows.entrySet().stream()
                .filter(row -> row.getValue().expiresAt > rig.clock.millis())
                .map(row -> new Seat(row.getKey(), row.getValue().number))
                .sorted(Comparator.comparing(Seat::number, Comparator.nullsFirst(Comparator.naturalOrder())))
                .toList();
    }

    private Held draw() {
        return new Held(
                random.nextInt(10) == 0 ? null : random.nextInt(KEYS),
                random.nextInt(4) == 0 ? rig.clock.millis() + 1 + random.nextInt(2000) : Mutation.NEVER);
    }

    private void batch(boolean inTransaction) {
        NavigableMap<Integer, Held> after = new TreeMap<>(model);
        Batch batch = new Batch();
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            int id = random.nextInt(KEYS);
            if (random.nextInt(8) == 0) {
                int end = id + 1 + random.nextInt(3);
                batch.delete(seats, KeyRange.between(seats.key(id), seats.key(end)));
                after.subMap(id, end).clear();
            } else {
                Held held = draw();
                batch.put(seats, new Seat(id, held.number), Instant.ofEpochMilli(held.expiresAt));
                after.put(id, held);
            }
        }
        attempt(after, () -> {
            if (inTransaction) {
                try (Transaction transaction = rig.db.begin()) {
                    transaction.atomically(() -> transaction.write(batch));
                    transaction.commit();
                }
            } else {
                rig.db.write(batch);
            }
        });
    }

    private void ingest(Ingestion.Mode mode) {
        NavigableMap<Integer, Held> after = mode == Ingestion.Mode.APPEND ? new TreeMap<>(model) : new TreeMap<>();
        try (Ingestion ingestion = new Ingestion(rig.db.engine(), "seats", RowFormat.of(seats.schema()), mode)) {
            for (int file = 0; file < 2; file++) {
                Entries entries = new Entries();
                for (int left = 1 + random.nextInt(2); left > 0; left--) {
                    int id = random.nextInt(KEYS);
                    Held held = draw();
                    Loads.put(entries, ingestion.format(), held.expiresAt, id, held.number);
                    after.put(id, held);
                }
                Loads.stage(ingestion, entries, random.nextBoolean());
            }
            attempt(after, ingestion::commit);
        }
    }

    private void attempt(NavigableMap<Integer, Held> after, Runnable change) {
        List<Integer> numbers =
                live(after).stream().map(Seat::number).filter(Objects::nonNull).toList();
        if (Set.copyOf(numbers).size() < numbers.size()) {
            assertThrows(DuplicateException.class, change::run);
            refused++;
        } else {
            change.run();
            model = after;
        }
    }
}
