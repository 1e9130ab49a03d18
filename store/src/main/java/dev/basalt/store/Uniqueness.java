package dev.basalt.store;

import static java.util.Objects.requireNonNull;

import dev.basalt.compaction.MergingCursor;
import dev.basalt.compaction.Run;
import dev.basalt.core.EntryCursor;
import dev.basalt.core.Keys;
import dev.basalt.core.Lookup;
import dev.basalt.model.DuplicateException;
import dev.basalt.model.KeyRange;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Looks for two live rows with the same values in an index. It fetches only the rows of entries that are alike. */
final class Uniqueness {
    private final SecondaryIndex index;
    private final IndexProbe probe;
    private final EntryCursor entries;
    private final long nowMillis;
    private boolean standing;
    private long stale;

    private Uniqueness(SecondaryIndex index, IndexProbe probe, EntryCursor entries, long nowMillis) {
        this.index = index;
        this.probe = probe;
        this.entries = entries;
        this.nowMillis = nowMillis;
        standOnEntry(entries.next());
    }

    /** Checks a range, and returns how many stale entries it met. */
    static long check(ReadPoint point, SecondaryIndex index, KeyRange range) {
        Uniqueness check = new Uniqueness(
                index, IndexProbe.at(point, index), point.entries(index.entries(), range, false), point.now());
        while (check.standing) {
            check.checkAlike();
        }
        return check.stale;
    }

    /** Checks the values that {@code added} has, in an index and a table that lie wholly in files. */
    static void checkFiles(SecondaryIndex index, Run added, long nowMillis) {
        Uniqueness check = new Uniqueness(
                index,
                new IndexProbe(index, index.table().tree()::find),
                MergingCursor.of(index.entries().tree().runs(), KeyRange.all(), false),
                nowMillis);
        EntryCursor all = check.entries;
        for (EntryCursor entry = added.cursor(KeyRange.all(), false); check.standing && entry.next(); ) {
            byte[] values = Arrays.copyOf(entry.key(), IndexCodec.valuesLength(entry.copyValue()));
            if (Keys.compare(all.key(), all.keyLength(), values, values.length) < 0) {
                check.standOnEntry(all.skipTo(values));
            }
            if (check.isOn(values, values.length)) {
                check.checkAlike();
            }
        }
    }

    private void standOnEntry(boolean moved) {
        standing = moved;
        while (standing && entries.isTombstone()) {
            standing = entries.next();
        }
    }

    private boolean isOn(byte[] values, int length) {
        return standing && entries.keyLength() >= length && Arrays.equals(entries.key(), 0, length, values, 0, length);
    }

    /** Moves past the entries that have the values of the one that it stands on. */
    private void checkAlike() {
        byte[] first = entries.copyKey();
        byte[] value = entries.copyValue();
        int length = IndexCodec.valuesLength(value);
        standOnEntry(entries.next());
        if (IndexCodec.hasNull(value) || !isOn(first, length)) {
            return;
        }
        boolean taken = isLive(probe.rowOf(first, first.length, length));
        for (; isOn(first, length); standOnEntry(entries.next())) {
            Lookup row = probe.rowOf(entries);
            if (isLive(row)) {
                if (taken) {
                    throw new DuplicateException(
                            index.name(),
                            index.codec()
                                    .describe(requireNonNull(row)
                                            .cells(index.table().format())));
                }
                taken = true;
            }
        }
    }

    private boolean isLive(@Nullable Lookup row) {
        stale += row == null ? 1 : 0;
        return row != null && row.expiresAt() > nowMillis;
    }
}
