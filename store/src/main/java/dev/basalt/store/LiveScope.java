package dev.basalt.store;

import dev.basalt.core.Lookup;
import dev.basalt.core.Mutation;
import java.util.Arrays;
import java.util.List;

/** The store as it is: each read sees the latest published write, and each write commits by itself. */
public record LiveScope(Engine engine) implements Scope.Writable {
    @Override
    public Catalog catalog() {
        return engine.catalog();
    }

    @Override
    public ReadPoint pin() {
        return engine.pin(false);
    }

    @Override
    public void write(List<Mutation> batch) {
        engine.committer.awaitPublished(engine.committer.apply(batch));
    }

    /**
     * Reads at the applied watermark, so that updates of one key do not wait for each other's sync and can share the
     * next. The function runs outside the write lock, and again if the key has changed meanwhile.
     */
    @Override
    public void update(TableDefinition definition, byte[] key, Update function) {
        engine.health.checkWritable();
        long outcome = -1;
        while (outcome < 0) {
            long readAt;
            Lookup before = new Lookup(key);
            TableState table;
            boolean present;
            try (ReadPoint point = engine.pin(true)) {
                readAt = point.sequence;
                table = point.table(definition);
                present = point.get(table, before);
            }
            List<Mutation> change;
            try {
                change = Mutations.updating(table, before, present, function);
            } catch (RuntimeException refusal) {
                // A refusal tells the caller about what was read, so that too must be durable first.
                engine.committer.awaitPublished(readAt);
                throw refusal;
            }
            outcome = change.isEmpty()
                    ? readAt
                    : engine.committer.applyIf(change, () -> isUnchanged(table, before, present, readAt));
        }
        engine.committer.awaitPublished(outcome);
    }

    private boolean isUnchanged(TableState read, Lookup before, boolean wasPresent, long readAt) {
        if (engine.committer.applied() == readAt
                && engine.catalog().require(read.definition()).loadedAt() == read.loadedAt()
                && before.expiresAt() == Mutation.NEVER) {
            return true;
        }
        try (ReadPoint point = engine.pin(true)) {
            Lookup now = new Lookup(before.key());
            return point.get(point.table(read.definition()), now)
                    ? wasPresent && now.expiresAt() == before.expiresAt() && Arrays.equals(now.value(), before.value())
                    : !wasPresent;
        }
    }
}
