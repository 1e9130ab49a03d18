package dev.basalt.store.columns;

import dev.basalt.columnar.StripeFile;
import dev.basalt.compaction.DataFile;
import dev.basalt.compaction.FileInfo;
import dev.basalt.core.Cache;
import dev.basalt.core.FileCursor;
import dev.basalt.core.Keys;
import dev.basalt.core.RangeDeletes;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Schema;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A data file, whose blocks are its stripes if it has any. */
final class FileSource extends Source {
    private final DataFile file;

    /** The last schema found to be served. It is immutable, so threads may race to set it. */
    private @Nullable Schema served;

    FileSource(DataFile file, Cache cache) {
        // A file that only a tag holds is opened again for each reader, and must keep its name.
        super(file.info().number(), cache, blocks(file));
        this.file = file;
    }

    private static int[] blocks(DataFile file) {
        if (file.contents() instanceof StripeFile stripes) {
            return IntStream.rangeClosed(0, stripes.stripeCount())
                    .map(stripes::stripeStart)
                    .toArray();
        }
        FileInfo info = file.info();
        long fitting = ImageBuilder.MAX_BYTES / 2L * info.entries() / Math.max(1, info.rowBytes());
        return evenBlocks(info.entries(), Math.clamp(fitting, 1, MAX_BLOCK_ROWS));
    }

    /** The file's stripes, if it has any and they can be scanned as they lie. */
    @SuppressWarnings("ReferenceEquality") // A schema that has not changed is the same object.
    @Nullable
    StripeFile stripesServing(Schema schema) {
        if (schema != served) {
            if (!file.servesColumnsOf(schema)) {
                return null;
            }
            served = schema;
        }
        return (StripeFile) file.contents();
    }

    @Override
    KeyRange bounds() {
        return file.info().bounds();
    }

    /** The ends of a file need no search, which would read its key columns. */
    @Override
    int positionOf(byte[] key) {
        KeyRange bounds = bounds();
        if (Keys.compare(key, bounds.start()) <= 0) {
            return 0;
        }
        return bounds.endsBy(key, key.length) ? entryCount() : file.contents().positionOf(key);
    }

    @Override
    byte[] keyAt(int position) {
        return file.contents().keyAt(position);
    }

    @Override
    FileCursor cursor(KeyRange range) {
        return file.contents().cursor(range, false);
    }

    @Override
    FileCursor keyCursor(KeyRange range) {
        return file.keyCursor(range);
    }

    @Override
    RangeDeletes rangeDeletes() {
        return file.contents().rangeDeletes();
    }
}
