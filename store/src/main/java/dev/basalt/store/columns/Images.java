package dev.basalt.store.columns;

import static java.util.Objects.requireNonNull;

import dev.basalt.core.filter.Predicate;
import dev.basalt.core.filter.ScanNames;
import dev.basalt.core.filter.ScanRequest;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.Column;
import dev.basalt.model.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Gets one scan the column images of rows: from the cache, or else by decoding them. Any thread may call. */
final class Images {
    /** A scan of less than this part of a block does not decode the rest for the sake of later ones. */
    private static final int NARROW_DIVISOR = 8;

    private final RowFormat format;

    private final AtomicLong bytesLeftToKeep;

    /** The images of the entries from position {@code start} to {@code end}, by column id. */
    record Rows(int start, int end, Map<Integer, ColumnImage> columns) {}

    Images(RowFormat format, long bytesToKeep) {
        this.format = format;

        this.bytesLeftToKeep = new AtomicLong(bytesToKeep);
    }

    /** Rows that take in position {@code from}. They end before {@code to}, in its block, only if their values are large. */
    Rows load(ScanRequest request, Source source, int from, int to) {
        int block = source.blockOf(from);
        int start = source.blockStart(block);
        int end = source.blockStart(block + 1);
        List<Column> needed = neededColumns(request);
        Map<Integer, ColumnImage> found = new HashMap<>();
        for (Column column : needed) {
            ColumnImage image =
                    source.images(column, request.fields().apply(column.id())).get(block);
            if (image != null) {
                found.put(column.id(), image);
                bytesLeftToKeep.addAndGet(-image.bytes());
                request.counters().addRowBytes(image.bytes());
            }
        }
        if (found.size() == needed.size()) {
            return new Rows(start, end, found);
        }
        if ((to - from) * NARROW_DIVISOR < end - start || bytesLeftToKeep.get() <= 0) {
            return decode(request, source, from, to, needed);
        }
        List<Column> missing = needed.stream()
                .filter(column -> !found.containsKey(column.id()))
                .toList();
        Rows decoded = decode(request, source, start, end, missing);
        if (decoded.end < end) {
            return found.isEmpty() && decoded.end > from ? decoded : decode(request, source, from, to, needed);
        }
        for (Column column : missing) {
            ColumnImage image = requireNonNull(decoded.columns.get(column.id()));
            found.put(column.id(), image);
            if (bytesLeftToKeep.addAndGet(-image.bytes()) >= 0) {
                source.images(column, request.fields().apply(column.id())).put(block, image, image.bytes());
            }
        }
        return new Rows(start, end, found);
    }

    /** The next rows of a block whose values are too large for one image. */
    Rows loadMore(ScanRequest request, Source source, int from, int to) {
        return decode(request, source, from, to, neededColumns(request));
    }

    private List<Column> neededColumns(ScanRequest request) {
        Schema schema = format.schema();
        Stream<Integer> ids = Stream.concat(
                request.columns().stream().map(Column::id),
                request.predicate().leaves().map(Predicate.Leaf::columnId));
        return Stream.concat(
                        Stream.of(ImageBuilder.EXPIRY),
                        ids.distinct()
                                .filter(id -> id != ImageBuilder.EXPIRY.id())
                                .map(id -> {
                                    ScanNames.Field field = request.fields().apply(id);
                                    return field != null
                                            ? field.column()
                                            : schema.columns().get(schema.indexOfId(id));
                                }))
                .toList();
    }

    private Rows decode(ScanRequest request, Source source, int from, int to, List<Column> columns) {
        ImageBuilder builder = new ImageBuilder(format, request, columns, to - from);
        int rows = builder.addFrom(source.cursor(source.keysOf(from, to)), request.counters());
        return new Rows(from, from + rows, builder.finish());
    }
}
