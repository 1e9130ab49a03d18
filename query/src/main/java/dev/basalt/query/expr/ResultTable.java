package dev.basalt.query.expr;

import static dev.basalt.scan.ColumnBatch.CAPACITY;

import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.Arrays;
import java.util.List;

/** An expression's result for each of a column's stored longs in a range, and after them its result for null. */
final class ResultTable {
    private final long first;
    private final long[] values;
    private final long[] nullFlags;
    private final long nullResults;
    private final ByteStrings dictionary;

    /** @param column gives the type, and the strings if the longs are their codes */
    ResultTable(Evaluator body, ColumnVector column, long first, int count) {
        this.first = first;
        values = new long[count + 1];
        nullFlags = new long[count + 1];
        ByteStrings computed = new ByteStrings();
        ColumnBatch entries = ColumnBatch.of(List.of(column.type()));
        for (int done = 0; done <= count; done += CAPACITY) {
            entries.clear();
            entries.setSize(Math.min(CAPACITY, count + 1 - done));
            entries.column(0).borrow(column.strings());
            for (int row = 0; row < entries.size(); row++) {
                entries.column(0).longs()[row] = first + done + row;
            }
            if (done + entries.size() > count) {
                entries.column(0).setNull(count - done);
            }
            keep(body.evaluate(entries), entries.size(), done, computed);
        }
        nullResults = Arrays.stream(nullFlags).sum();
        Dictionary sorted = Dictionary.of(computed);
        dictionary = sorted.strings();
        if (computed.count() > 0) {
            Dictionary.lookUp(sorted.codes(), values, values.length);
        }
    }

    private void keep(ColumnVector results, int size, int at, ByteStrings computed) {
        boolean longs = results.type().isStoredAsLong();
        for (int row = 0; row < size; row++) {
            if (results.isNull(row)) {
                nullFlags[at + row] = 1;
            } else {
                values[at + row] = longs ? results.getLong(row) : Call.copyString(results, row, computed);
            }
        }
    }

    /** Returns false, with {@code out} spoilt, if a row's value is not in the table. */
    boolean lookUp(ColumnVector in, int size, ColumnVector out) {
        long[] places = out.longs();
        int count = values.length - 1;
        System.arraycopy(in.longs(), 0, places, 0, size);
        if (!in.isCoded()) {
            in.fillNulls(places, first);
            if (!toPlaces(places, first, count - 1, size)) {
                return false;
            }
        }
        in.fillNulls(places, count);
        out.clear();
        if (nullResults == 1 && nullFlags[count] == 1) {
            Nulls.copy(in.nulls(), out.nulls());
        } else if (nullResults > 0) {
            for (int row = 0; row < size; row++) {
                out.nulls()[row >> 6] |= nullFlags[(int) places[row]] << row;
            }
        }
        Dictionary.lookUp(values, places, size);
        if (!out.type().isStoredAsLong()) {
            out.useDictionary(dictionary);
        }
        return true;
    }

    private static boolean toPlaces(long[] values, long first, long last, int size) {
        long outside = 0;
        for (int row = 0; row < size; row++) {
            values[row] -= first;
            outside |= values[row] | (last - values[row]);
        }
        return outside >= 0;
    }
}
