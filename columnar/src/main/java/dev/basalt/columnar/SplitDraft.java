package dev.basalt.columnar;

import dev.basalt.columnar.encoding.Aim;
import dev.basalt.columnar.encoding.Draft;
import dev.basalt.columnar.encoding.Encoding;
import dev.basalt.columnar.json.PathTree;
import dev.basalt.columnar.json.Splitter;
import dev.basalt.columnar.json.Survey;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.FileOutput;
import dev.basalt.core.row.Cells;
import dev.basalt.scan.ByteStrings;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A chunk's values, split and encoded, ready to be written as {@link SplitValues} reads them. */
final class SplitDraft {
    /** The share of documents that makes a path common. The second is for optional fields in too many combinations. */
    private static final double[] COMMON_SHARES = {1.0 / 64, 0.75};

    /** Columns that take this part of the bytes that went into them are a gain, with no need to compare. */
    private static final int CLEAR_GAIN_DIVISOR = 8;

    /** Quick queries are worth this much more room than whole values take. */
    private static final double EXTRA_SHARE = 1.0 / 16;

    /** At most this part of the rows may stay whole for want of shapes. */
    private static final int REFUSED_DIVISOR = 16;

    private final ChunkBuilder column;
    private final PathTree paths;
    private final ChunkBuilder[] parts;
    private final @Nullable Draft[] drafts;

    private SplitDraft(ChunkBuilder column, PathTree paths, ChunkBuilder[] parts, Aim aim) {
        this.column = column;
        this.paths = paths;
        this.parts = parts;
        drafts = new Draft[parts.length];
        for (int part = 0; part < parts.length; part++) {
            drafts[part] = parts[part].draft(false, aim);
        }
        Draft.relate(drafts);
    }

    /**
     * Null if the values have no documents with paths in common, or are better kept whole.
     *
     * @param whole encodes them as they are
     */
    static @Nullable SplitDraft of(ChunkBuilder column, Aim aim, Supplier<Draft> whole) {
        Survey survey = new Survey(column.strings());
        int partsTried = 0;
        for (double share : COMMON_SHARES) {
            PathTree paths = survey.paths(share);
            if (paths == null || paths.partCount() == partsTried) {
                break;
            }
            partsTried = paths.partCount();
            ChunkBuilder[] parts = split(column, survey, paths);
            SplitDraft draft = parts == null ? null : new SplitDraft(column, paths, parts, aim);
            if (draft != null && draft.pays(whole)) {
                return draft;
            }
        }
        return null;
    }

    /** Null if there are too many shapes. */
    private static ChunkBuilder @Nullable [] split(ChunkBuilder column, Survey survey, PathTree paths) {
        ChunkBuilder[] parts = new ChunkBuilder[paths.partCount()];
        Arrays.setAll(parts, part -> new ChunkBuilder(paths.stored(part)));
        Splitter splitter = new Splitter(paths);
        Cells nothing = new Cells(parts.length);
        ByteStrings values = column.strings();
        for (int row = 0; row < values.count(); row++) {
            Cells cells = survey.isDocument(row)
                    ? splitter.split(values.array(), values.offset(row), values.length(row))
                    : column.isNull(row)
                            ? nothing
                            : splitter.whole(values.array(), values.offset(row), values.length(row));
            if (splitter.refused() > values.count() / REFUSED_DIVISOR) {
                return null;
            }
            for (int part = 0; part < parts.length; part++) {
                parts[part].add(cells, part);
            }
        }
        return parts;
    }

    private boolean pays(Supplier<Draft> whole) {
        long all = IntStream.range(0, parts.length).mapToLong(this::bytes).sum();
        long rest = bytes(PathTree.REST);
        int movedBytes = column.rawBytes() - parts[PathTree.REST].rawBytes();
        return all - rest <= (double) movedBytes / CLEAR_GAIN_DIVISOR + EXTRA_SHARE * rest
                || all <= (1 + EXTRA_SHARE) * whole.get().bytes().length;
    }

    private long bytes(int part) {
        Draft draft = drafts[part];
        return ChunkEntry.BYTES + (draft == null ? 0L : parts[part].header().length() + draft.bytes().length);
    }

    ChunkEntry write(FileOutput out) {
        ByteWriter values = new ByteWriter().fixedByte(Encoding.DOCUMENTS.tag());
        paths.write(values);
        for (int part = 0; part < parts.length; part++) {
            parts[part].write(drafts[part], out).write(values);
        }
        return column.write(values.toArray(), 0, Encoding.DOCUMENTS, out);
    }
}
