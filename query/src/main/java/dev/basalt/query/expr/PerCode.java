package dev.basalt.query.expr;

import static dev.basalt.scan.ColumnBatch.CAPACITY;

import dev.basalt.model.ColumnType;
import dev.basalt.model.DataException;
import dev.basalt.model.LimitException;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An expression of one column of strings, worked out once for each entry of that column's dictionary.
 *
 * @param body reads the column as column 0, and nothing else that varies
 */
public record PerCode(Expr column, Expr body) implements Expr {
    /** A dictionary is worth working through once it has served a row for every so many of its entries. */
    private static final int ENTRIES_PER_ROW = 4;

    @Override
    public ColumnType type() {
        return body.type();
    }

    @Override
    public Evaluator evaluator() {
        return new Worker();
    }

    /** The result for each code, and after them the result for null. */
    private record Results(long[] values, long[] nullFlags, boolean onlyNullIsNull, ByteStrings dictionary) {}

    private final class Worker implements Evaluator {
        private final Evaluator source = column.evaluator();
        private final Evaluator direct = body.evaluator();
        private final ColumnVector[] input = new ColumnVector[1];
        private final ColumnBatch rows = new ColumnBatch(input);
        private final ColumnVector entries = new ColumnVector(column.type());
        private final ColumnVector out = new ColumnVector(type());
        private @Nullable ByteStrings dictionary;
        private @Nullable Results results;
        private long rowsToWait;

        @Override
        public ColumnVector evaluate(ColumnBatch batch) {
            ColumnVector in = source.evaluate(batch);
            Results known = in.isCoded() ? resultsFor(in.strings(), batch.size()) : null;
            return known == null ? evaluate(in, batch.size()) : lookUp(known, in, batch.size());
        }

        private ColumnVector evaluate(ColumnVector in, int size) {
            input[0] = in;
            rows.setSize(size);
            return direct.evaluate(rows);
        }

        private @Nullable Results resultsFor(ByteStrings strings, int size) {
            if (strings != dictionary) {
                dictionary = strings;
                results = null;
                rowsToWait = strings.count() / ENTRIES_PER_ROW;
            }
            rowsToWait -= size;
            if (results == null && rowsToWait <= 0) {
                try {
                    results = workThrough(strings);
                } catch (DataException | LimitException _) {
                    // The entry at fault may belong to no row that is read.
                    rowsToWait = Long.MAX_VALUE;
                }
            }
            return results;
        }

        private Results workThrough(ByteStrings strings) {
            int count = strings.count();
            long[] values = new long[count + 1];
            long[] nullFlags = new long[count + 1];
            ByteStrings computed = new ByteStrings();
            int nulls = 0;
            for (int first = 0; first <= count; first += CAPACITY) {
                int size = Math.min(CAPACITY, count + 1 - first);
                ColumnVector result = evaluate(entries(strings, first, size), size);
                System.arraycopy(result.longs(), 0, values, first, size);
                for (int row = 0; row < size; row++) {
                    if (result.isNull(row)) {
                        nullFlags[first + row] = 1;
                        nulls++;
                    } else if (!type().isStoredAsLong()) {
                        values[first + row] = keep(result.strings(), (int) result.getLong(row), computed);
                    }
                }
            }
            Dictionary sorted = Dictionary.of(computed);
            for (int code = 0; computed.count() > 0 && code <= count; code++) {
                values[code] = nullFlags[code] == 1 ? 0 : sorted.codes()[(int) values[code]];
            }
            return new Results(values, nullFlags, nulls == 1 && nullFlags[count] == 1, sorted.strings());
        }

        private ColumnVector entries(ByteStrings strings, int first, int size) {
            entries.clear();
            entries.borrow(strings);
            for (int row = 0; row < size; row++) {
                entries.longs()[row] = first + row;
            }
            if (first + size > strings.count()) {
                entries.setNull(size - 1);
            }
            return entries;
        }

        private static int keep(ByteStrings from, int index, ByteStrings to) {
            Call.checkSize((long) to.offset(to.count()) + from.length(index));
            return to.add(from.array(), from.offset(index), from.length(index));
        }

        private ColumnVector lookUp(Results known, ColumnVector in, int size) {
            long[] codes = out.longs();
            System.arraycopy(in.longs(), 0, codes, 0, size);
            in.fillNulls(codes, known.values.length - 1);
            if (known.onlyNullIsNull) {
                Nulls.copy(in.nulls(), out.nulls());
            } else {
                Arrays.fill(out.nulls(), 0);
                for (int row = 0; row < size; row++) {
                    out.nulls()[row >> 6] |= known.nullFlags[(int) codes[row]] << row;
                }
            }
            Dictionary.lookUp(known.values, codes, size);
            if (!type().isStoredAsLong()) {
                out.useDictionary(known.dictionary);
            }
            return out;
        }
    }
}
