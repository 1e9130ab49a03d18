package dev.basalt;

import dev.basalt.core.Lookup;
import dev.basalt.core.row.Cells;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.report.IndexInfo;
import dev.basalt.store.Catalog;
import dev.basalt.store.ReadPoint;
import dev.basalt.store.RowScan;
import dev.basalt.store.Scope;
import dev.basalt.store.SecondaryIndex;
import dev.basalt.store.TableDefinition;
import dev.basalt.store.TableState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads a typed table as records or as {@link Row}s. A key is given as one value for each key column, in order.
 *
 * <p>Ranges are made from {@link #key}: {@code KeyRange.prefix(flights.key("UA"))} is one carrier's flights, and
 * {@code KeyRange.between(orders.key(10), orders.key(20))} is the orders from 10 to 19.
 */
public sealed class RecordReader<R> extends TableHandle permits RecordTable {
    private final Shape<R> shape;
    /** Made again whenever the table's schema changes. */
    private volatile Shape.Mapping<R> mapping;

    RecordReader(Scope scope, TableDefinition table, Shape<R> shape) {
        super(scope, table, true);
        this.shape = shape;
        this.mapping = shape.mapTo(table.format().schema());
    }

    /** The row with this key, or null when it is absent. */
    public @Nullable R get(Object... key) {
        try (ReadPoint point = scope.pin()) {
            return get(point, point.table(table), key);
        }
    }

    /**
     * The rows of several keys at one moment, in the keys' order, with null for each that is absent. A key of several
     * columns is given as a list of its values.
     */
    public List<@Nullable R> getAll(List<?> keys) {
        List<@Nullable R> rows = new ArrayList<>(keys.size());
        try (ReadPoint point = scope.pin()) {
            TableState state = point.table(table);
            for (Object key : keys) {
                rows.add(get(point, state, key instanceof List<?> parts ? parts.toArray() : new Object[] {key}));
            }
        }
        return rows;
    }

    private @Nullable R get(ReadPoint point, TableState state, Object[] key) {
        RowFormat format = state.format();
        Lookup lookup = new Lookup(format.current().wholeKey(key), format.current());
        return point.get(state, lookup) ? mapping(format).read(lookup.cells(format)) : null;
    }

    /** When the row will expire; empty if it never will, or is absent. */
    public Optional<Instant> expiresAt(Object... key) {
        return expiryOf(format().current().wholeKey(key));
    }

    /** The stored form of a key, or of its first columns, as a bound or prefix for a {@link KeyRange}. */
    public byte[] key(Object... leadingColumns) {
        return format().current().key(leadingColumns);
    }

    /** The keys that begin with these values, where a last value that is text or bytes need only begin its column. */
    public KeyRange startingWith(Object... leadingColumns) {
        return KeyRange.prefix(format().current().openKey(leadingColumns));
    }

    /** The range as it is at this moment, in key order. */
    public RecordCursor<R> scan(KeyRange range) {
        return new RecordCursor<>(this, new RowScan(scope, table, range, false));
    }

    public RecordCursor<R> scanReverse(KeyRange range) {
        return new RecordCursor<>(this, new RowScan(scope, table, range, true));
    }

    /** The table's secondary indexes, by name. */
    public List<IndexInfo> indexes() {
        return scope.catalog().readyIndexes(table).stream()
                .map(SecondaryIndex::info)
                .toList();
    }

    /** One of the table's indexes, by its name in the store or by the one that {@link Index} gave it. */
    public IndexReader<R> index(String name) {
        Catalog catalog = scope.catalog();
        List<String> known = indexes().stream().map(IndexInfo::name).toList();
        String declared = RecordShape.indexName(name(), name);
        String chosen = !known.contains(name) && known.contains(declared) ? declared : name;
        return new IndexReader<>(
                this, catalog.requireIndex(table, chosen).info().name());
    }

    final R decode(RowFormat format, byte[] key, int keyLength, byte[] value, int valueLength) {
        Cells cells = format.current().newCells();
        format.read(key, keyLength, value, valueLength, cells);
        return mapping(format).read(cells);
    }

    final Shape<R> shape() {
        return shape;
    }

    @SuppressWarnings("ReferenceEquality") // A schema that has not changed is the same object.
    final Shape.Mapping<R> mapping(RowFormat format) {
        Shape.Mapping<R> known = mapping;
        if (known.schema() != format.schema()) {
            known = shape.mapTo(format.schema());
            mapping = known;
        }
        return known;
    }
}
