package dev.basalt;

import dev.basalt.core.Lookup;
import dev.basalt.core.Mutation;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import dev.basalt.scan.ColumnScan;
import dev.basalt.scan.ColumnSource;
import dev.basalt.store.ExpiryColumn;
import dev.basalt.store.Mutations;
import dev.basalt.store.ReadPoint;
import dev.basalt.store.Scope;
import dev.basalt.store.TableColumnScan;
import dev.basalt.store.TableDefinition;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What byte and typed tables share: a table, as one scope sees it, that can be read by column. */
abstract sealed class TableHandle implements ColumnSource permits TableReader, RecordReader {
    final Scope scope;
    /** As it was when the handle was made. Its id and name hold; its format may have changed since. */
    final TableDefinition table;

    TableHandle(Scope scope, TableDefinition table, boolean typed) {
        if (table.isTyped() != typed) {
            throw new SchemaException("table " + table.name()
                    + (typed
                            ? " holds bytes, and has no schema"
                            : " is typed: open it by its record or schema, or as rows"));
        }
        this.scope = scope;
        this.table = table;
    }

    public String name() {
        return table.name();
    }

    /** The columns that a scan can read. Those of a byte table are {@code key}, {@code value} and {@code expires_at}. */
    @Override
    public Schema schema() {
        return ExpiryColumn.scannedSchema(format());
    }

    /**
     * About how many rows lie in the range, from the indexes alone. A row that was overwritten or has expired may
     * count until compaction removes it. A transaction's estimate is not a read, and causes no conflict.
     */
    public long estimateRows(KeyRange range) {
        try (ReadPoint point = scope.pin()) {
            return point.estimateRows(point.table(table), range);
        }
    }

    /** How many of {@link #estimateRows} lie in stripes, where a column scan is far quicker. */
    public long estimateColdRows(KeyRange range) {
        try (ReadPoint point = scope.pin()) {
            return point.estimateColdRows(point.table(table), range);
        }
    }

    @Override
    public ColumnScan scanColumns(List<String> columns, Filter filter, KeyRange range) {
        return new TableColumnScan(scope, table, columns, filter, range);
    }

    final RowFormat format() {
        return scope.catalog().require(table).format();
    }

    /** This table as another scope of the same store sees it. */
    final TableDefinition definitionIn(Scope other) {
        if (!other.engine().equals(scope.engine())) {
            throw new IllegalArgumentException("table " + name() + " belongs to another open store");
        }
        return other.catalog().require(table).definition();
    }

    final boolean find(Lookup lookup) {
        try (ReadPoint point = scope.pin()) {
            return point.get(point.table(table), lookup);
        }
    }

    final long expiryAfter(Duration timeToLive) {
        return Mutations.expiry(scope.engine(), timeToLive);
    }

    final Optional<Instant> expiryOf(byte[] key) {
        Lookup lookup = new Lookup(key);
        return find(lookup) ? expiry(lookup.expiresAt()) : Optional.empty();
    }

    static Optional<Instant> expiry(long expiresAt) {
        return expiresAt == Mutation.NEVER ? Optional.empty() : Optional.of(Instant.ofEpochMilli(expiresAt));
    }
}
