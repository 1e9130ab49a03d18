package dev.basalt.columnar;

import static java.util.Objects.requireNonNull;

import dev.basalt.columnar.encoding.Aim;
import dev.basalt.columnar.encoding.Draft;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.FileOutput;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One stripe's chunks, encoded by any thread and ready to be written. */
final class StripeDraft {
    private final ChunkBuilder[] chunks;
    private final @Nullable Draft[] drafts;
    private final @Nullable SplitDraft[] splits;

    StripeDraft(StripeColumns columns, ChunkBuilder[] chunks, Aim aim) {
        this.chunks = chunks;
        drafts = new Draft[chunks.length];
        splits = new SplitDraft[chunks.length];
        for (int column = 0; column < chunks.length; column++) {
            if (!columns.isKey(column)) {
                encode(column, columns.holdsDocuments(column), aim);
            }
        }
        // Beside documents, keys take little room in any encoding.
        Aim ofKeys = Arrays.stream(splits).anyMatch(Objects::nonNull) ? Aim.SPEED : aim;
        for (int column : columns.keyColumns()) {
            drafts[column] = chunks[column].draft(true, ofKeys);
        }
        // Every scan reads the expiry, so it leans on nothing.
        Draft.relate(Arrays.copyOf(drafts, columns.expiry()));
    }

    private @Nullable Draft whole(int column, Aim aim) {
        if (drafts[column] == null) {
            drafts[column] = chunks[column].draft(false, aim);
        }
        return drafts[column];
    }

    private void encode(int column, boolean holdsDocuments, Aim aim) {
        splits[column] =
                holdsDocuments ? SplitDraft.of(chunks[column], aim, () -> requireNonNull(whole(column, aim))) : null;
        drafts[column] = splits[column] == null ? whole(column, aim) : null;
    }

    /** Writes the chunks, and adds their entries to those of the footer. */
    void write(FileOutput out, ByteWriter entries) {
        for (int column = 0; column < chunks.length; column++) {
            SplitDraft split = splits[column];
            (split != null ? split.write(out) : chunks[column].write(drafts[column], out)).write(entries);
        }
    }
}
