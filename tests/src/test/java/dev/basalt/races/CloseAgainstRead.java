package dev.basalt.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.basalt.Basalt;
import dev.basalt.Harness;
import dev.basalt.Table;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.jvm.Numbered;
import dev.basalt.model.ClosedException;
import dev.basalt.store.Settings;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** A read-only store has nothing to flush, so its close frees the memtable and the files while a read is under way. */
@JCStressTest
@Outcome(id = "right, 0", expect = ACCEPTABLE, desc = "The reads came first.")
@Outcome(id = "closed, 0", expect = ACCEPTABLE, desc = "The close overtook a read.")
@Outcome(expect = FORBIDDEN, desc = "A wrong answer or another error (first), or files left open (second).")
@State
public class CloseAgainstRead {
    private static final int ROWS = 600;
    private static final List<byte[]> KEYS = IntStream.range(0, 4 * ROWS)
            .mapToObj(i -> Numbered.key(i * 7 % ROWS))
            .toList();
    private static final SimulatedDirectory IMAGE = stripesAndRowsAndALog();

    private final SimulatedDirectory directory = copyOf(IMAGE);
    private final Basalt db = Harness.open(directory, settings(true));
    private final Table table = db.table("t");

    private static Settings settings(boolean readOnly) {
        return new Settings(true, readOnly, 1 << 20, 1 << 20, 60_000, 0, InstantSource.system());
    }

    private static SimulatedDirectory stripesAndRowsAndALog() {
        SimulatedDirectory directory = new SimulatedDirectory();
        try (Basalt db = Harness.open(directory, settings(false))) {
            Table table = db.table("t");
            Numbered.put(db, table, 0, ROWS);
            db.cool();
            Numbered.put(db, table, 0, ROWS / 2);
            db.flush();
            Numbered.put(db, table, 0, ROWS / 4);
            return copyOf(directory);
        }
    }

    private static SimulatedDirectory copyOf(SimulatedDirectory directory) {
        SimulatedDirectory copy = new SimulatedDirectory();
        directory.list().forEach(name -> copy.put(name, directory.contents(name)));
        return copy;
    }

    @Actor
    public void close() {
        db.close();
    }

    @Actor
    public void read(LL_Result result) {
        try {
            // One call that asks whether the store is open only as it begins.
            List<byte[]> values = table.getAll(KEYS);
            boolean right = IntStream.range(0, KEYS.size())
                    .allMatch(i -> Arrays.equals(Numbered.value(i * 7 % ROWS), values.get(i)));
            result.r1 = right && Numbered.isHeldBy(table, ROWS) ? "right" : "wrong";
        } catch (ClosedException closed) {
            result.r1 = "closed";
        } catch (RuntimeException other) {
            result.r1 = other.getClass().getSimpleName();
        }
    }

    @Arbiter
    public void count(LL_Result result) {
        result.r2 = directory.openCount();
    }
}
