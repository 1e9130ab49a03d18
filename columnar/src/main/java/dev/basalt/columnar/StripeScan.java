package dev.basalt.columnar;

import dev.basalt.columnar.encoding.Vectors;
import dev.basalt.core.filter.ScanBuffers;
import dev.basalt.core.filter.ScanCounters;
import dev.basalt.core.filter.ScanNames;
import dev.basalt.core.filter.ScanRequest;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.Outline;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns some rows of one stripe into batches, one for each vector in which rows survive. */
final class StripeScan implements BatchCursor {
    private final Stripe stripe;
    private final ScanRequest request;
    private final int fromRow;
    private final int toRow;
    private final long @Nullable [] masked;
    private final Map<Integer, ScanColumn> columnsById = new HashMap<>();
    private final ScanBuffers buffers;
    private final long[] selection = new long[Vectors.WORDS];
    private final VectorFilter filter;
    private final ScanColumn[] projection;

    private int nextVector;
    private int read;
    private int skipped;
    private boolean ended;

    StripeScan(Stripe stripe, ScanRequest request, int fromRow, int toRow, long @Nullable [] masked) {
        this.stripe = stripe;
        this.request = request;
        this.fromRow = fromRow;
        this.toRow = toRow;
        this.masked = masked;
        nextVector = Vectors.of(fromRow);
        buffers = request.takeBuffers();
        boolean expires = !column(ScanCounters.EXPIRY_COLUMN_ID).zone().isAllNull();
        filter = VectorFilter.of(expires ? request.withExpiry() : request.predicate(), this::column);
        if (filter == VectorFilter.Verdict.NONE) {
            skipped = Vectors.count(toRow) - nextVector;
            nextVector += skipped;
        }
        projection = new ScanColumn[skipped > 0 ? 0 : request.columns().size()];
        Arrays.setAll(projection, i -> column(request.columns().get(i).id()));
    }

    private ScanColumn column(int id) {
        return columnsById.computeIfAbsent(
                id, _ -> new ScanColumn(stripe, id, source(id), request.counters(), buffers, columnsById.size() + 1));
    }

    private ChunkSource source(int id) {
        ScanNames.Field field = request.fields().apply(id);
        int number = stripe.columns().numberOf(field == null ? id : field.documentsId());
        if (number < 0) {
            return ChunkSource.allNull(stripe.rows());
        }
        try {
            return field == null
                    ? stripe.source(number)
                    : new FieldChunks(stripe, number, field.field()).source(fromRow, toRow);
        } catch (RuntimeException e) {
            throw stripe.malformed(e);
        }
    }

    @Override
    public @Nullable ColumnBatch next() {
        try {
            while (Vectors.firstRow(nextVector) < toRow) {
                int vector = nextVector++;
                VectorFilter.Verdict verdict =
                        selectUnmasked(vector) ? filter.judge(vector) : VectorFilter.Verdict.NONE;
                if (verdict == VectorFilter.Verdict.NONE) {
                    skipped++;
                    continue;
                }
                if (read++ == 0) {
                    request.counters().addStripe(true);
                }
                if (verdict == VectorFilter.Verdict.SOME) {
                    filter.narrow(vector, selection);
                }
                int count = Bitmaps.count(selection);
                if (count > 0) {
                    return fill(vector, count);
                }
            }
            end();
            return null;
        } catch (RuntimeException e) {
            throw stripe.malformed(e);
        }
    }

    @Override
    public @Nullable Outline outline() {
        if (filter != VectorFilter.Verdict.ALL || masked != null || toRow - fromRow < stripe.rows()) {
            return null;
        }
        try {
            ColumnBatch extremes = new ColumnBatch(request.columns());
            for (int i = 0; i < projection.length; i++) {
                if (!projection[i].fillExtremes(extremes.column(i))) {
                    return null;
                }
            }
            extremes.setSize(2);
            skipped = Vectors.count(toRow);
            nextVector = skipped;
            end();
            return new Outline(
                    stripe.rows(),
                    extremes,
                    Arrays.stream(projection)
                            .map(column -> column.zone().nulls())
                            .toList());
        } catch (RuntimeException e) {
            throw stripe.malformed(e);
        }
    }

    private void end() {
        if (!ended) {
            ended = true;
            request.giveBack(buffers);
            request.counters().addVectors(read, skipped);
            if (read == 0) {
                request.counters().addStripe(false);
            }
        }
    }

    /** Selects the vector's rows that are in range and not masked, and returns whether there is any. */
    private boolean selectUnmasked(int vector) {
        int first = Vectors.firstRow(vector);
        if (masked == null && first >= fromRow && first + Vectors.ROWS <= toRow) {
            Arrays.fill(selection, -1L);
            return true;
        }
        for (int word = 0; word < Vectors.WORDS; word++) {
            int row = first + word * Long.SIZE;
            long bits = Bitmaps.lowBits(toRow - row) & ~Bitmaps.lowBits(fromRow - row);
            selection[word] = masked == null || bits == 0 ? bits : bits & ~masked[row >> 6];
        }
        return !Bitmaps.isEmpty(selection);
    }

    private ColumnBatch fill(int vector, int count) {
        ColumnBatch batch = buffers.batch();
        batch.clear();
        for (int i = 0; i < projection.length; i++) {
            projection[i].fill(vector, selection, count, batch.column(i));
        }
        batch.setSize(count);
        return batch;
    }
}
