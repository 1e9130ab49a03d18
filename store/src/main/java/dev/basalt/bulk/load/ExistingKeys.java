package dev.basalt.bulk.load;

import dev.basalt.core.Keys;
import dev.basalt.model.KeyRange;
import dev.basalt.store.Engine;
import dev.basalt.store.LiveScope;
import dev.basalt.store.RowScan;
import dev.basalt.store.Scope;
import dev.basalt.store.TableDefinition;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Says which of a rising series of keys a table already has, with about one search for each gap in either. */
final class ExistingKeys implements AutoCloseable {
    private static final int STEPS_BEFORE_SEARCH = 16;

    private final Scope scope;
    private final TableDefinition table;
    private @Nullable RowScan scan;
    private boolean ended;

    ExistingKeys(Engine engine, TableDefinition table) {
        this.scope = new LiveScope(engine);
        this.table = table;
    }

    boolean has(byte[] key, int length) {
        for (int steps = 0; !ended; steps++) {
            if (scan == null || steps == STEPS_BEFORE_SEARCH) {
                close();
                scan = new RowScan(scope, table, KeyRange.from(Arrays.copyOf(key, length)), false);
            } else {
                int order = Keys.compare(scan.entry().key(), scan.entry().keyLength(), key, length);
                if (order >= 0) {
                    return order == 0;
                }
            }
            ended = !scan.next();
        }
        return false;
    }

    @Override
    public void close() {
        if (scan != null) {
            scan.close();
        }
    }
}
