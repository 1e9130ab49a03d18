package dev.basalt.columnar;

import dev.basalt.columnar.encoding.Encoding;
import dev.basalt.columnar.encoding.StringReader;
import dev.basalt.columnar.encoding.StringValues;
import dev.basalt.columnar.json.PathTree;
import dev.basalt.core.io.ByteReader;
import dev.basalt.model.ColumnType;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A chunk's values, of which the JSON documents are split into the parts that a {@link PathTree} lists. Each part is a
 * chunk itself, and they lie before this one in the file.
 *
 * <pre>
 * tag:1  the tree of paths  for each part ({@link ChunkEntry})
 * </pre>
 */
final class SplitValues extends Chunks implements StringValues {
    private final PathTree paths;
    private final String name;

    /** Made for the first reader of whole values. Scans of fields need none. */
    private final AtomicReference<@Nullable RebuiltBlocks> rebuilt = new AtomicReference<>();

    private SplitValues(Stripe stripe, String name, PathTree paths, long entriesOffset) {
        super(stripe.file, stripe.cache, paths.partCount(), stripe.rows(), entriesOffset);
        this.paths = paths;
        this.name = name;
    }

    /** @param end where in the file the values end */
    static SplitValues read(Stripe stripe, String name, MemorySegment values, long end) {
        ByteReader in = new ByteReader(values.toArray(ValueLayout.JAVA_BYTE));
        int tag = in.fixedByte();
        PathTree paths = PathTree.read(in);
        if (tag != Encoding.DOCUMENTS.tag() || in.remaining() != paths.partCount() * ChunkEntry.BYTES) {
            throw new IllegalArgumentException("expected an entry for each part of the documents");
        }
        return new SplitValues(stripe, name, paths, end - in.remaining());
    }

    PathTree paths() {
        return paths;
    }

    @Override
    ColumnType type(int part) {
        return paths.stored(part);
    }

    @Override
    String describe(int part) {
        return "part " + part + " of " + name;
    }

    @Override
    public int bulkBytes() {
        return 0;
    }

    @Override
    public StringReader reader() {
        RebuiltBlocks known = rebuilt.get();
        if (known == null) {
            rebuilt.compareAndSet(null, new RebuiltBlocks(this));
            known = Objects.requireNonNull(rebuilt.get());
        }
        return known.reader();
    }

    @Override
    void evict() {
        super.evict();
        RebuiltBlocks known = rebuilt.get();
        if (known != null) {
            known.evict();
        }
    }

    List<ColumnUsage.Part> usage() {
        List<ColumnUsage.Part> usage = new ArrayList<>();
        for (int part = 0; part < count(); part++) {
            ChunkEntry entry = entry(part);
            if (entry.length() > 0) {
                usage.add(new ColumnUsage.Part(
                        paths.name(part),
                        paths.shown(part),
                        entry.encoding().label(),
                        entry.length(),
                        entry.rawBytes()));
            }
        }
        return usage;
    }
}
