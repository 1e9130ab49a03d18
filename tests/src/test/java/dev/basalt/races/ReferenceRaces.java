package dev.basalt.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.basalt.Basalt;
import dev.basalt.Harness;
import dev.basalt.Table;
import dev.basalt.core.RefCount;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.jvm.Numbered;
import dev.basalt.report.StoreStats;
import dev.basalt.store.Settings;
import java.time.InstantSource;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** A file is freed exactly once, and never under a reader. */
public final class ReferenceRaces {
    private ReferenceRaces() {}

    /** A reader comes just as the owner leaves. */
    @JCStressTest
    @Outcome(id = "1, 0, 0", expect = ACCEPTABLE, desc = "The owner freed it.")
    @Outcome(id = "0, 1, 0", expect = ACCEPTABLE, desc = "The reader freed it.")
    @Outcome(expect = FORBIDDEN, desc = "It was freed twice or never, or read (third) when already free.")
    @State
    public static class RetainAgainstLastRelease {
        private static final int READS = 20;

        private final RefCount refs = new RefCount();
        private volatile boolean freed;

        @Actor
        public void owner(III_Result result) {
            result.r1 = release();
        }

        @Actor
        public void reader(III_Result result) {
            for (int read = 0; read < READS && refs.tryRetain(); read++) {
                result.r3 += freed ? 1 : 0;
                result.r2 += release();
            }
        }

        private int release() {
            if (!refs.release()) {
                return 0;
            }
            freed = true;
            return 1;
        }
    }

    /** With no background thread, the thread that compacts unmaps at once whatever it believes that nobody reads. */
    @JCStressTest
    @Outcome(id = "true, true", expect = ACCEPTABLE, desc = "Every scan was right, and the old files were freed.")
    @Outcome(expect = FORBIDDEN, desc = "A scan was wrong (first), or a file was kept for nobody (second).")
    @State
    public static class ScanAgainstCompaction {
        private static final int ROWS = 50;
        private static final int MAX_SCANS = 2000;

        private final Basalt db = Harness.open(
                new SimulatedDirectory(),
                new Settings(true, false, 256 << 10, 64 << 10, 60_000, 0, InstantSource.system()));
        private final Table table = db.table("t");
        private volatile boolean compacted;

        public ScanAgainstCompaction() {
            Numbered.put(db, table, 0, ROWS);
            db.flush();
            Numbered.put(db, table, 0, ROWS / 2);
        }

        @Actor
        public void compact() {
            db.compact();
            db.cool();
            compacted = true;
        }

        @Actor
        public void scan(ZZ_Result result) {
            result.r1 = true;
            for (int scan = 0; scan < MAX_SCANS && !compacted; scan++) {
                result.r1 &= Numbered.isHeldBy(table, ROWS);
            }
        }

        @Arbiter
        public void count(ZZ_Result result) {
            try (db) {
                db.awaitIdle();
                result.r2 = db.stats().snapshots().equals(new StoreStats.Snapshots(0, 0, 0));
            }
        }
    }
}
