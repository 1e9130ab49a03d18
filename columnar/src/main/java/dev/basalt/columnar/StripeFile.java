package dev.basalt.columnar;

import dev.basalt.columnar.encoding.Vectors;
import dev.basalt.core.Cache;
import dev.basalt.core.FileCursor;
import dev.basalt.core.Keys;
import dev.basalt.core.Lookup;
import dev.basalt.core.RangeDeletes;
import dev.basalt.core.RangeSet;
import dev.basalt.core.SortedFile;
import dev.basalt.core.filter.ScanRequest;
import dev.basalt.core.io.ByteReader;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.MappedFile;
import dev.basalt.core.row.RowCodec;
import dev.basalt.model.KeyRange;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ByteStrings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An open stripe file, which any thread may read by key or by column. Its body is each stripe's chunks in turn, in the
 * order of {@link StripeColumns}. Its footer:
 *
 * <pre>
 * schema  stripeCount:varint  for each stripe (rows:varint)  for each vector (length:varint  firstKey)
 * for each chunk ({@link ChunkEntry})
 * </pre>
 */
public final class StripeFile implements SortedFile {
    private final StripeColumns columns;
    private final Stripe[] stripes;
    /** For each stripe and for the end of the file, the position of its first row. */
    private final int[] starts;
    /** Likewise, the number of its first vector, which is its first entry in the index. */
    private final int[] firstVectors;

    private final KeyIndex index;

    private StripeFile(MappedFile file, Cache cache, ByteReader footer) {
        long footerEnd = file.footerOffset() + footer.remaining();
        columns = new StripeColumns(RowCodec.parse(footer));
        int count = footer.count();
        long entriesBytes = (long) columns.count() * ChunkEntry.BYTES;
        if (count == 0 || count * entriesBytes > footer.remaining()) {
            throw file.damage(file.footerOffset(), "the footer's count of stripes is wrong");
        }
        stripes = new Stripe[count];
        starts = new int[count + 1];
        firstVectors = new int[count + 1];
        for (int i = 0; i < count; i++) {
            int rows = 1 + Objects.checkIndex(footer.unsignedInt() - 1, Stripe.MAX_ROWS);
            stripes[i] = new Stripe(file, cache, columns, starts[i], rows, footerEnd - (count - i) * entriesBytes);
            starts[i + 1] = Math.addExact(starts[i], rows);
            firstVectors[i + 1] = firstVectors[i] + Vectors.count(rows);
        }
        ByteStrings keys = new ByteStrings();
        while (keys.count() < firstVectors[count]) {
            byte[] key = footer.sized();
            keys.add(key, 0, key.length);
        }
        index = new KeyIndex(keys);
        if (footer.remaining() != count * entriesBytes) {
            throw file.damage(file.footerOffset(), "the footer's list of chunks has the wrong length");
        }
    }

    /** Reads the footer and no chunk. The caller closes {@code file}, once nobody reads this any more. */
    public static StripeFile open(MappedFile file, Cache cache) {
        return file.readFooter(footer -> new StripeFile(file, cache, footer));
    }

    /** The schema that the file was written under, which encodes the keys and values that it gives out. */
    public RowCodec codec() {
        return columns.codec();
    }

    public int stripeCount() {
        return stripes.length;
    }

    /** The position of a stripe's first row; for {@link #stripeCount()}, the number of rows. */
    public int stripeStart(int stripe) {
        return starts[stripe];
    }

    @Override
    public int entryCount() {
        return starts[stripes.length];
    }

    Stripe stripeAt(int position) {
        return stripes[floor(starts, Objects.checkIndex(position, entryCount()))];
    }

    private static int floor(int[] ascending, int value) {
        int found = Arrays.binarySearch(ascending, value);
        return found >= 0 ? found : ~found - 1;
    }

    @Override
    public boolean find(Lookup lookup) {
        int entry = index.search(lookup.key());
        if (entry == ~0) {
            return false;
        }
        int vector = entry >= 0 ? entry : ~entry - 1;
        int stripe = floor(firstVectors, vector);
        StripeRows rows = new StripeRows(stripes[stripe]);
        try {
            int row = rows.search(lookup.key(), vector - firstVectors[stripe]);
            if (row < 0) {
                return false;
            }
            if (columns.areThoseOf(lookup.codec())) {
                lookup.foundCells(rows.foundRow(row), rows.expiresAt(row));
            } else {
                int length = rows.seekValue(row);
                rows.copyValue(0, lookup.found(length, rows.expiresAt(row)), 0, length);
            }
            return true;
        } catch (RuntimeException e) {
            throw stripes[stripe].malformed(e);
        }
    }

    @Override
    public int positionOf(byte[] key) {
        return positionOf(key, null);
    }

    /** Searches with {@code reusable} if the key lies in its stripe. */
    int positionOf(byte[] key, @Nullable StripeRows reusable) {
        int entry = index.search(key);
        if (entry == ~0) {
            return 0;
        }
        int vectorInFile = entry >= 0 ? entry : ~entry - 1;
        int number = floor(firstVectors, vectorInFile);
        Stripe stripe = stripes[number];
        int vector = vectorInFile - firstVectors[number];
        if (entry >= 0) {
            // No chunk is read, so a range that ends where a damaged stripe begins is unharmed.
            return stripe.start() + Vectors.firstRow(vector);
        }
        StripeRows rows = reusable != null && reusable.stripe().equals(stripe) ? reusable : new StripeRows(stripe);
        try {
            int row = rows.search(key, vector);
            return stripe.start() + (row >= 0 ? row : ~row);
        } catch (RuntimeException e) {
            throw stripe.malformed(e);
        }
    }

    @Override
    public byte[] keyAt(int position) {
        Stripe stripe = stripeAt(position);
        ByteWriter key = new ByteWriter();
        try {
            new StripeRows(stripe).readKey(position - stripe.start(), key);
        } catch (RuntimeException e) {
            throw stripe.malformed(e);
        }
        return key.toArray();
    }

    @Override
    public FileCursor cursor(KeyRange range, boolean reverse) {
        return new StripeCursor(this, range, reverse, true);
    }

    /** A forward cursor that reads the key columns alone. It shows every value as empty and never expiring. */
    public FileCursor keyCursor(KeyRange range) {
        return new StripeCursor(this, range, false, false);
    }

    /**
     * Reads the live rows that pass the request's predicate, in order, from positions that lie in one stripe. Columns are
     * matched by id: one that the file lacks is null, and any other must be stored like the type asked for.
     *
     * @param masked the rows to leave out, as bit {@code r % 64} of word {@code r / 64} for row {@code r} of the stripe
     */
    public BatchCursor scan(ScanRequest request, int fromPosition, int toPosition, long @Nullable [] masked) {
        Objects.checkFromToIndex(fromPosition, toPosition, entryCount());
        if (fromPosition == toPosition) {
            return () -> null;
        }
        Stripe stripe = stripeAt(fromPosition);
        if (!stripe.holds(toPosition - 1)) {
            throw new IllegalArgumentException("rows " + fromPosition + " to " + toPosition + " are not in one stripe");
        }
        if (masked != null && masked.length < Math.ceilDiv(toPosition - stripe.start(), Long.SIZE)) {
            throw new IllegalArgumentException("the mask is too short for " + toPosition + " rows");
        }
        return new StripeScan(stripe, request, fromPosition - stripe.start(), toPosition - stripe.start(), masked);
    }

    /** In the schema's order, with expiry last. It reads the footer, and the lists of parts of split documents. */
    public List<ColumnUsage> columnUsage() {
        List<ColumnUsage> usage = new ArrayList<>();
        for (int column = 0; column < columns.count(); column++) {
            Map<String, Integer> encodings = new TreeMap<>();
            long storedBytes = 0;
            long rawBytes = 0;
            List<ColumnUsage.Part> parts = new ArrayList<>();
            for (Stripe stripe : stripes) {
                ChunkEntry entry = stripe.entry(column);
                encodings.merge(entry.encoding().label(), 1, Integer::sum);
                storedBytes += entry.length();
                rawBytes += entry.rawBytes();
                SplitValues split = stripe.split(column);
                if (split != null) {
                    storedBytes += split.storedBytes();
                    parts.addAll(split.usage());
                }
            }
            if (column != columns.expiry() || rawBytes > 0) {
                usage.add(new ColumnUsage(
                        columns.get(column).id(),
                        Collections.unmodifiableMap(encodings),
                        storedBytes,
                        rawBytes,
                        List.copyOf(parts)));
            }
        }
        return List.copyOf(usage);
    }

    @Override
    public RangeDeletes rangeDeletes() {
        return RangeSet.EMPTY;
    }

    @Override
    public List<byte[]> partBoundaries() {
        return IntStream.range(1, stripes.length)
                .mapToObj(stripe -> index.key(firstVectors[stripe]))
                .toList();
    }

    @Override
    public void verify() {
        ByteWriter previous = new ByteWriter();
        ByteWriter key = new ByteWriter();
        int entry = 0;
        for (Stripe stripe : stripes) {
            try {
                stripe.verify();
                StripeRows rows = new StripeRows(stripe);
                for (int row = 0; row < stripe.rows(); row++) {
                    rows.readKey(row, key);
                    if (entry > 0
                            && Keys.compare(previous.array(), previous.length(), key.array(), key.length()) >= 0) {
                        throw stripe.damage("the key of row " + (stripe.start() + row) + " is out of order");
                    }
                    if (Vectors.slot(row) == 0
                            && !Arrays.equals(index.key(entry++), Arrays.copyOf(key.array(), key.length()))) {
                        throw stripe.damage("the key of row " + (stripe.start() + row) + " does not match the index");
                    }
                    previous.clear();
                    previous.raw(key.array(), 0, key.length());
                }
            } catch (RuntimeException e) {
                throw stripe.malformed(e);
            }
        }
    }

    @Override
    public void evict() {
        for (Stripe stripe : stripes) {
            stripe.evict();
        }
    }
}
