package dev.basalt.races;

import static dev.basalt.jvm.Numbered.key;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.basalt.Basalt;
import dev.basalt.Batch;
import dev.basalt.Harness;
import dev.basalt.Snapshot;
import dev.basalt.Table;
import dev.basalt.TableReader;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.store.Settings;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** A batch writes to two tables while memtables are frozen and flushed. Nobody sees its first write without its last. */
@JCStressTest
@Outcome(id = "0, 0", expect = ACCEPTABLE, desc = "The reader was done before the batch.")
@Outcome(id = "2, 0", expect = ACCEPTABLE, desc = "Only the gets, which come last, saw it.")
@Outcome(id = "2, 2", expect = ACCEPTABLE, desc = "Both saw all of it.")
@Outcome(expect = FORBIDDEN, desc = "The gets (first) or a snapshot (second) saw half of it, or saw it go.")
@State
public class BatchVisibility {
    private static final int ROUNDS = 50;
    private static final int WRITES_BETWEEN = 16;
    /** Far more than the races under way at one time, so that each has a key to itself. */
    private static final int KEYS = 1024;

    private static final Basalt DB = Harness.open(
            new SimulatedDirectory(),
            new Settings(true, false, 256 << 10, 64 << 10, 60_000, 1, InstantSource.system()));
    private static final Table FIRST = DB.table("first");
    private static final Table LAST = DB.table("last");
    private static final AtomicInteger RACES = new AtomicInteger();

    private final int race = RACES.getAndIncrement();
    private final byte[] key = key(race % KEYS);
    private final byte[] value = key(race);
    private final Batch batch = new Batch();

    public BatchVisibility() {
        batch.put(FIRST, key, value);
        for (int i = 0; i < WRITES_BETWEEN; i++) {
            batch.put(FIRST, key(KEYS + i), value);
        }
        batch.put(LAST, key, value);
    }

    @Actor
    public void write() {
        DB.write(batch);
    }

    @Actor
    public void read(II_Result result) {
        for (int round = 0; round < ROUNDS && result.r1 + result.r2 == 0; round++) {
            try (Snapshot snapshot = DB.snapshot()) {
                result.r2 = seen(snapshot.table("first")) + seen(snapshot.table("last"));
            }
            result.r1 = seen(FIRST) == 0 ? 0 : 1 + seen(LAST);
        }
    }

    private int seen(TableReader table) {
        return Arrays.equals(value, table.get(key)) ? 1 : 0;
    }
}
