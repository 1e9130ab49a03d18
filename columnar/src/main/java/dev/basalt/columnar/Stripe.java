package dev.basalt.columnar;

import dev.basalt.columnar.encoding.ChunkContext;
import dev.basalt.columnar.encoding.Encoding;
import dev.basalt.columnar.encoding.PageCheck;
import dev.basalt.columnar.encoding.StringValues;
import dev.basalt.core.Cache;
import dev.basalt.core.filter.FieldSlots;
import dev.basalt.core.io.MappedFile;
import dev.basalt.model.ColumnType;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Some neighbouring rows, as one chunk a column. */
final class Stripe extends Chunks {
    /** Run ends are stored in 16 bits. */
    static final int MAX_ROWS = 1 << 16;

    private final StripeColumns columns;
    private final int start;
    private final FieldSlots<Chunk> fields;

    Stripe(MappedFile file, Cache cache, StripeColumns columns, int start, int rows, long entriesOffset) {
        super(file, cache, columns.count(), rows, entriesOffset);
        this.columns = columns;
        this.start = start;
        this.fields = new FieldSlots<>(cache, 1);
    }

    StripeColumns columns() {
        return columns;
    }

    /** The position in the file of its first row. */
    int start() {
        return start;
    }

    boolean holds(int position) {
        return position >= start && position - start < rows();
    }

    /** The fields that scans have had to work out. */
    FieldSlots<Chunk> fields() {
        return fields;
    }

    /** The parts into which a column's documents are split, if they are. Only then is its chunk read. */
    @Nullable
    SplitValues split(int column) {
        return entry(column).encoding() == Encoding.DOCUMENTS ? chunk(column).split() : null;
    }

    @Override
    ColumnType type(int column) {
        return columns.get(column).type();
    }

    @Override
    String describe(int column) {
        return "the chunk of column " + columns.get(column).id() + " that starts at row " + start;
    }

    @Override
    StringValues strings(int column, MemorySegment values, ChunkContext context, PageCheck pages) {
        ChunkEntry entry = entry(column);
        return entry.encoding() == Encoding.DOCUMENTS
                ? SplitValues.read(this, describe(column), values, entry.offset() + entry.length())
                : super.strings(column, values, context, pages);
    }

    @Override
    void verify() {
        for (int column : columns.keyColumns()) {
            if (entry(column).zone().nulls() > 0) {
                throw mismatch(column);
            }
        }
        super.verify();
    }

    /** What to throw when reading this stripe failed. */
    RuntimeException malformed(RuntimeException cause) {
        // A closed file has no entries to read, and no offset to report.
        return file.malformed(file.segment().scope().isAlive() ? entry(0).offset() : 0, cause);
    }

    @Override
    void evict() {
        super.evict();
        fields.clear();
    }
}
