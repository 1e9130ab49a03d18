package dev.basalt.store.columns;

import static dev.basalt.store.columns.ColumnImage.VECTOR_ROWS;
import static dev.basalt.store.columns.ColumnImage.VECTOR_WORDS;
import static java.util.Objects.requireNonNull;

import dev.basalt.columnar.Bitmaps;
import dev.basalt.columnar.kernel.Kernels;
import dev.basalt.core.filter.ScanBuffers;
import dev.basalt.core.filter.ScanRequest;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import org.jspecify.annotations.Nullable;

/** Turns some entries of one block in row form into batches, through the images of their columns. */
final class ImageScan implements BatchCursor {
    private static final Kernels KERNELS = Kernels.best();

    private final Images images;
    private final ScanRequest request;
    private final Source source;
    private final int from;
    private final int to;
    private final int blockStart;
    private final long @Nullable [] masked;
    private final ScanBuffers buffers;
    private final long[] scratch;
    private final long[] selection = new long[VECTOR_WORDS];
    private final long[] nulls = new long[VECTOR_WORDS];
    private boolean ended;
    private Images.Rows rows;
    private ImageFilter.Test filter;
    private int nextVector;

    /** {@code masked} is a bitmap of the block's rows to leave out. */
    ImageScan(Images images, ScanRequest request, Source source, int from, int to, long @Nullable [] masked) {
        this.images = images;
        this.request = request;
        this.source = source;
        this.from = from;
        this.to = to;
        this.blockStart = source.blockStart(source.blockOf(from));
        this.masked = masked;
        buffers = request.takeBuffers();
        scratch = buffers.array(0, VECTOR_ROWS);
        rows = images.load(request, source, from, to);
        filter = filterOf(rows, request, scratch);
        nextVector = (from - rows.start()) / VECTOR_ROWS;
    }

    private static ImageFilter.Test filterOf(Images.Rows rows, ScanRequest request, long[] scratch) {
        boolean expires =
                !requireNonNull(rows.columns().get(ImageBuilder.EXPIRY.id())).isAllNull();
        return new ImageFilter(rows.columns(), scratch).of(expires ? request.withExpiry() : request.predicate());
    }

    @Override
    public @Nullable ColumnBatch next() {
        while (hasVector()) {
            int vector = nextVector++;
            selectUnmasked(rows.start() + vector * VECTOR_ROWS);
            filter.narrow(vector, selection);
            int count = Bitmaps.count(selection);
            if (count > 0) {
                return fill(vector, count);
            }
        }
        if (!ended) {
            ended = true;
            request.giveBack(buffers);
        }
        return null;
    }

    private boolean hasVector() {
        if (rows.start() + nextVector * VECTOR_ROWS < Math.min(to, rows.end())) {
            return true;
        }
        if (rows.end() >= to) {
            return false;
        }
        rows = images.loadMore(request, source, rows.end(), to);
        filter = filterOf(rows, request, scratch);
        nextVector = 0;
        return true;
    }

    private void selectUnmasked(int firstPosition) {
        int end = Math.min(to, rows.end());
        for (int word = 0; word < VECTOR_WORDS; word++) {
            int position = firstPosition + word * Long.SIZE;
            long bits = Bitmaps.lowBits(end - position) & ~Bitmaps.lowBits(from - position);
            selection[word] =
                    masked == null || bits == 0 ? bits : bits & ~Bitmaps.wordFrom(masked, position - blockStart);
        }
    }

    private ColumnBatch fill(int vector, int count) {
        ColumnBatch batch = buffers.batch();
        batch.clear();
        for (int i = 0; i < batch.width(); i++) {
            fill(requireNonNull(rows.columns().get(request.columns().get(i).id())), vector, count, batch.column(i));
        }
        batch.setSize(count);
        return batch;
    }

    private void fill(ColumnImage image, int vector, int count, ColumnVector out) {
        if (image.hasNulls()) {
            image.readNulls(vector, nulls);
            Bitmaps.compact(nulls, selection, out.nulls());
        }
        if (image.isAllNull()) {
            return;
        }
        if (count == VECTOR_ROWS) {
            image.decode(vector, out.longs());
        } else {
            image.decode(vector, scratch);
            KERNELS.compact(scratch, VECTOR_WORDS, selection, out.longs());
        }
        ColumnImage.Strings strings = image.strings();
        if (strings != null && strings.coded()) {
            out.useDictionary(strings.values());
        } else if (strings != null) {
            out.borrow(strings.values());
        }
    }
}
