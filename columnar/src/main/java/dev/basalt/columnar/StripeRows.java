package dev.basalt.columnar;

import static java.util.Objects.requireNonNull;

import dev.basalt.columnar.encoding.LongValues;
import dev.basalt.columnar.encoding.Span;
import dev.basalt.columnar.encoding.StringDictionary;
import dev.basalt.columnar.encoding.StringReader;
import dev.basalt.columnar.encoding.StringValues;
import dev.basalt.columnar.encoding.Vectors;
import dev.basalt.columnar.kernel.Kernels;
import dev.basalt.core.Keys;
import dev.basalt.core.Mutation;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.row.Cells;
import dev.basalt.core.row.RowCodec;
import org.jspecify.annotations.Nullable;

/** Puts the rows of one stripe back together as keys and values, and finds them by key. For one thread. */
final class StripeRows {
    private static final int RAW_KEY = 0;
    private static final int RAW_VALUE = 1;

    private final Stripe stripe;
    private final StripeColumns columns;
    private final RowCodec codec;
    private final Cells cells;
    private final @Nullable StringReader[] readers;
    /** The strings that the cells borrow. */
    private final ByteWriter strings = new ByteWriter(0);

    private final ByteWriter value;
    private long[] @Nullable [] decoded = {};
    private int decodedVector = -1;

    @SuppressWarnings("UnusedVariable") // See Stripe.fetch.
    private long fetched;

    StripeRows(Stripe stripe) {
        this.stripe = stripe;
        columns = stripe.columns();
        codec = columns.codec();
        cells = codec.newCells();
        readers = new StringReader[columns.count()];
        value = new ByteWriter(0);
    }

    Stripe stripe() {
        return stripe;
    }

    /** Searches one vector for any bytes. Returns the row, or the complement of the row before which they sort. */
    int search(byte[] key, int vector) {
        long span = Span.of(Vectors.firstRow(vector), Vectors.endRow(vector, stripe.rows()));
        if (!codec.readKey(key, key.length, cells)) {
            span = searchKeys(key, span);
        } else if (columns.keyColumns().length == 1) {
            span = searchOnlyColumn(columns.keyColumns()[0], vector, span);
        } else {
            span = searchColumns(span);
        }
        return Span.isEmpty(span) ? ~Span.start(span) : Span.start(span);
    }

    private long searchOnlyColumn(int column, int vector, long within) {
        Chunk chunk = stripe.chunk(column);
        LongValues longs = chunk.longs();
        if (longs != null) {
            long value = cells.number(column);
            return Span.searchFrom(chunk.guessRow(vector, value), within, row -> Long.compare(longs.get(row), value));
        }
        StringReader reader = reader(column);
        byte[] array = cells.array(column);
        int offset = cells.offset(column);
        int length = cells.length(column);
        return Span.searchFrom(
                chunk.guessRow(vector, array, offset, length),
                within,
                row -> reader.compare(row, array, offset, length));
    }

    /** Each key column ascends among the rows that agree on the ones before it. */
    private long searchColumns(long within) {
        int[] keyColumns = columns.keyColumns();
        long span = within;
        for (int i = 0; i < keyColumns.length && !Span.isEmpty(span); i++) {

            int column = keyColumns[i];
            boolean last = i == keyColumns.length - 1;
            LongValues longs = stripe.chunk(column).longs();
            span = longs != null
                    ? longs.find(cells.number(column), span, last)
                    : reader(column).find(cells.array(column), cells.offset(column), cells.length(column), span, last);
        }
        return span;
    }

    /** For bytes that are not a whole key, such as a prefix. */
    private long searchKeys(byte[] key, long within) {
        ByteWriter probe = new ByteWriter();
        return Span.search(within, true, row -> {
            readKey(row, probe);
            return Keys.compare(probe.array(), probe.length(), key, key.length);
        });
    }

    /** Replaces what {@code out} holds with a row's key. */
    void readKey(int row, ByteWriter out) {
        out.clear();
        if (codec.isRaw()) {
            reader(RAW_KEY).append(row, out);
        } else {
            readCells(row, columns.keyColumns());
            codec.writeKey(cells, out);
        }
    }

    /** All the cells of the row that {@link #search} has just found. */
    Cells foundRow(int row) {
        fetched = stripe.fetch(row);
        readCells(row, columns.valueColumns());
        return cells;
    }

    /** Makes a row's value the one that {@link #copyValue} reads, and returns its length. */
    int seekValue(int row) {
        if (codec.isRaw()) {
            return reader(RAW_VALUE).seek(row);
        }
        readCells(row, columns.valueColumns());
        value.clear();
        codec.writeValue(cells, value);
        return value.length();
    }

    void copyValue(int from, byte[] target, int targetOffset, int length) {
        if (codec.isRaw()) {
            reader(RAW_VALUE).copy(from, target, targetOffset, length);
        } else {
            System.arraycopy(value.array(), from, target, targetOffset, length);
        }
    }

    long expiresAt(int row) {
        Chunk chunk = stripe.chunk(columns.expiry());
        return chunk.isNull(row)
                ? Mutation.NEVER
                : requireNonNull(chunk.longs()).get(row);
    }

    /** Decodes the numbers of a whole vector, for a caller that expects to read most of its rows. */
    void decodeAhead(int vector, boolean withValues) {
        if (vector == decodedVector || codec.isRaw()) {
            return;
        }
        if (decoded.length == 0) {
            decoded = new long[columns.count()][];
        }
        int capacity = Math.ceilDiv(Vectors.size(0, stripe.rows()), Kernels.LANES) * Kernels.LANES;
        long[] scratch = new long[LongValues.SCRATCH_LONGS];
        for (int column = 0; column < columns.expiry(); column++) {
            LongValues longs =
                    withValues || columns.isKey(column) ? stripe.chunk(column).longs() : null;
            if (longs != null) {
                long[] numbers = decoded[column];
                if (numbers == null) {
                    numbers = new long[capacity];
                    decoded[column] = numbers;
                }
                longs.decode(vector, numbers, scratch);
            }
        }
        decodedVector = vector;
    }

    private void readCells(int row, int[] wanted) {
        boolean ready = Vectors.of(row) == decodedVector;
        int stringBytes = 0;
        strings.clear();
        for (int column : wanted) {
            Chunk chunk = stripe.chunk(column);
            LongValues longs = chunk.longs();
            if (chunk.isNull(row)) {
                cells.setNull(column);
            } else if (longs != null) {
                long[] numbers = ready ? decoded[column] : null;
                cells.setNumber(column, numbers == null ? longs.get(row) : numbers[Vectors.slot(row)]);
            } else if (!(chunk.strings() instanceof StringDictionary coded && coded.lend(row, cells, column))) {
                // If the buffer grows, earlier cells keep the old array, which still holds their bytes.
                int offset = strings.length();
                int length = reader(column).append(row, strings);
                cells.setBytes(column, strings.array(), offset, length);
            }
            if (longs == null && !cells.isNull(column)) {
                stringBytes += cells.length(column);
                if (stringBytes > StringValues.MAX_BYTES) {
                    throw stripe.damage("row " + (stripe.start() + row) + " is longer than a row can be");
                }
            }
        }
    }

    private StringReader reader(int column) {
        StringReader reader = readers[column];
        if (reader == null) {
            reader = stripe.chunk(column).strings().reader();
            readers[column] = reader;
        }
        return reader;
    }
}
