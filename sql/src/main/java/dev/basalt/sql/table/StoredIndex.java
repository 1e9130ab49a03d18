package dev.basalt.sql.table;

import dev.basalt.IndexReader;
import dev.basalt.model.Column;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.report.IndexInfo;
import java.util.List;

/** A secondary index. Its keys have nulls first, and rows with equal keys come in the table's order. */
public record StoredIndex(IndexInfo info, List<Column> key, IndexReader<Row> entries) implements RowOrder {
    @Override
    public long estimateRows(KeyRange range) {
        return entries.estimateRows(range);
    }

    @Override
    public KeyRange equalTo(Object... leadingColumns) {
        return KeyRange.prefix(entries.key(leadingColumns));
    }

    @Override
    public KeyRange startingWith(Object... leadingColumns) {
        return entries.startingWith(leadingColumns);
    }

    @Override
    public KeyRange valuesAfter(Object... leadingColumns) {
        return entries.range(List.of(leadingColumns), null, false, null, false);
    }

    @Override
    public Walk walk(KeyRange range, boolean reverse, List<Integer> columns) {
        return TypedTable.walk(reverse ? entries.scanReverse(range) : entries.scan(range), columns);
    }
}
