package dev.basalt.compaction;

import static java.util.Objects.requireNonNull;

import dev.basalt.core.EntryCursor;
import dev.basalt.core.Keys;
import dev.basalt.model.KeyRange;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Walks the slices of a run one after another, and opens each only on reaching it. */
final class RunCursor extends EntryCursor {
    private final List<Slice> slices;
    private final boolean reverse;
    private final Function<Slice, EntryCursor> open;
    private int opened;
    private @Nullable EntryCursor current;

    RunCursor(List<Slice> slices, boolean reverse, Function<Slice, EntryCursor> open) {
        this.slices = slices;
        this.reverse = reverse;
        this.open = open;
    }

    @Override
    public boolean next() {
        EntryCursor cursor = current;
        if (cursor != null && cursor.next()) {
            mirror(cursor);
            return true;
        }
        return nextSlice(null);
    }

    @Override
    public boolean skipTo(byte[] boundary) {
        EntryCursor cursor = current;
        if (cursor != null && cursor.skipTo(boundary)) {
            mirror(cursor);
            return true;
        }
        return nextSlice(boundary);
    }

    private boolean nextSlice(byte @Nullable [] boundary) {
        while (opened < slices.size()) {
            Slice slice = slices.get(reverse ? slices.size() - 1 - opened : opened);
            opened++;
            if (boundary != null && liesBefore(slice.bounds(), boundary)) {
                continue;
            }
            EntryCursor cursor = open.apply(slice);
            if (boundary == null ? cursor.next() : cursor.skipTo(boundary)) {
                current = cursor;
                mirror(cursor);
                return true;
            }
        }
        return false;
    }

    private boolean liesBefore(KeyRange bounds, byte[] boundary) {
        return reverse ? Keys.compare(bounds.start(), boundary) >= 0 : bounds.endsBy(boundary, boundary.length);
    }

    @Override
    public void readValue(int from, byte[] target, int targetOffset, int length) {
        requireNonNull(current).readValue(from, target, targetOffset, length);
    }
}
