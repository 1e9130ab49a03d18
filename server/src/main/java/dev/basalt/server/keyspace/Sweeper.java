package dev.basalt.server.keyspace;

import com.google.common.collect.Lists;
import dev.basalt.core.Keys;
import dev.basalt.core.Lookup;
import dev.basalt.server.resp.ClientMemory;
import dev.basalt.store.DirectAccess;
import dev.basalt.store.Engine;
import java.util.ArrayList;
import java.util.List;

/** Deletes the fields of hashes that have expired. Nothing can read them by then, so this only frees space. */
public final class Sweeper {
    /** Writers wait for one step at most. */
    private static final int HASHES_PER_STEP = 32;

    private static final int HASHES_PER_SEARCH = 8192;

    private final Engine engine;
    private final ClientMemory.Share unlimited =
            new ClientMemory(Long.MAX_VALUE).open(() -> {}).newShare();

    public Sweeper(Engine engine) {
        this.engine = engine;
    }

    /** Returns when nothing more is due, or the thread is interrupted. */
    public void sweep() {
        for (int database = 0; database < Keyspace.DATABASES; database++) {
            for (List<byte[]> due = findDue(database, new byte[0]);
                    !due.isEmpty() && !Thread.currentThread().isInterrupted();
                    due = findDue(database, due.getLast())) {
                for (List<byte[]> step : Lists.partition(due, HASHES_PER_STEP)) {
                    delete(database, step);
                }
            }
        }
    }

    /** The search may step over many deleted entries, so it holds no lock. */
    private List<byte[]> findDue(int database, byte[] after) {
        List<byte[]> due = new ArrayList<>();
        try (DirectAccess access = DirectAccess.shared(engine)) {
            new Hashes(new Tables(access, unlimited), database)
                    .walkExpired(Keys.successor(after), (entry, _) -> due.add(entry) && due.size() < HASHES_PER_SEARCH);
        }
        return due;
    }

    private void delete(int database, List<byte[]> due) {
        long sequence;
        try (DirectAccess access = DirectAccess.exclusive(engine)) {
            Tables tables = new Tables(access, unlimited);
            for (byte[] entry : due) {
                // A write that was not yet published may have put the expiry off.
                Lookup key = tables.get(database, Part.EXPIRIES, entry);
                if (key != null) {
                    new Hashes(tables, database).sweep(entry, key.value());
                }
            }
            tables.apply();
            sequence = access.sequence();
        } finally {
            unlimited.resize(0);
        }
        engine.committer().awaitPublished(sequence);
    }
}
