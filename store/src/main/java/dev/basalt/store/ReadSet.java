package dev.basalt.store;

import dev.basalt.core.EntryCursor;
import dev.basalt.core.Keys;
import dev.basalt.core.Lookup;
import dev.basalt.core.Mutation;
import dev.basalt.core.RangeSet;
import dev.basalt.core.row.RowFormat;
import dev.basalt.memtable.MemtableTree;
import dev.basalt.model.KeyRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The keys and ranges that a transaction has read, and the check that they have not changed. For one thread. */
final class ReadSet {
    private final Map<Integer, List<Scan>> scansByTable = new HashMap<>();
    private long earliestExpiry = Mutation.NEVER;

    /** One scan, of which only the part that the caller has seen counts as read. */
    static final class Scan {
        private final KeyRange range;
        private final boolean reverse;
        private byte @Nullable [] lastKey;
        private boolean ended;

        private Scan(KeyRange range, boolean reverse) {
            this.range = range;
            this.reverse = reverse;
        }

        void reached(byte[] key) {
            lastKey = key;
        }

        void reachedEnd() {
            ended = true;
        }

        private KeyRange seen() {
            if (ended) {
                return range;
            }
            if (lastKey == null) {
                return KeyRange.before(new byte[0]);
            }
            return reverse ? KeyRange.between(lastKey, range.end()) : KeyRange.closed(range.start(), lastKey);
        }
    }

    void addKey(int table, byte[] key) {
        addScan(table, KeyRange.closed(key, key), false).reachedEnd();
    }

    Scan addScan(int table, KeyRange range, boolean reverse) {
        Scan scan = new Scan(range, reverse);
        scansByTable.computeIfAbsent(table, _ -> new ArrayList<>()).add(scan);
        return scan;
    }

    /** A value that was read is gone at this instant, though nobody writes to it. */
    void reliesUntil(long expiresAt) {
        earliestExpiry = Math.min(earliestExpiry, expiresAt);
    }

    /** Whether what was read is the same at the later point as at the earlier. */
    boolean holdsBetween(ReadPoint earlier, ReadPoint later) {
        if (earliestExpiry != Mutation.NEVER && earliestExpiry <= later.now()) {
            return false;
        }
        for (Map.Entry<Integer, List<Scan>> entry : scansByTable.entrySet()) {
            TableState then = earlier.view.catalog.find(entry.getKey());
            TableState now = later.view.catalog.find(entry.getKey());
            if (then == null || now == null || then.loadedAt() != now.loadedAt()) {
                return false;
            }
            if (earlier.sequence == later.sequence) {
                continue;
            }
            RangeSet read =
                    RangeSet.of(entry.getValue().stream().map(Scan::seen).toList());
            // Usually the two points' memtables hold every write between them. If a whole memtable has come and gone,
            // the data itself is compared, so that no record of writes has to be kept for a long transaction.
            boolean recorded = later.view.generations().getLast().number <= earlier.view.active.number + 1;
            if (recorded && !wasWritten(read, now.id(), earlier, later)) {
                continue;
            }
            // A write to an index may only have repeated an entry or swept a stale one.
            boolean holds = (!recorded || now.definition().index() != null)
                    && read.ranges().stream()
                            .allMatch(range -> areSame(
                                    new Live(
                                            earlier.entries(then, range, false),
                                            counts(earlier, then.id(), later.now())),
                                    new Live(later.entries(now, range, false), counts(later, now.id(), later.now())),
                                    now.format()));
            if (!holds) {
                return false;
            }
        }
        return true;
    }

    private static boolean wasWritten(RangeSet read, int table, ReadPoint earlier, ReadPoint later) {
        Set<Generation> generations = new HashSet<>(later.view.generations());
        generations.add(earlier.view.active);
        boolean[] written = {false};
        for (Generation generation : generations) {
            MemtableTree tree = generation.memtable.tree(table);
            if (tree != null) {
                tree.forEachChange(
                        earlier.sequence,
                        later.sequence,
                        key -> written[0] |= read.covering(key, key.length) != null,
                        range -> written[0] |= !read.within(range).isEmpty());
            }
        }
        return written[0];
    }

    /** Which of a table's entries a reader sees. */
    private static Predicate<EntryCursor> counts(ReadPoint point, int table, long nowMillis) {
        SecondaryIndex index = point.view.catalog.findIndex(table);
        if (index == null) {
            return entry -> entry.isLiveAt(nowMillis);
        }
        IndexProbe probe = IndexProbe.at(point, index);
        return entry -> {
            Lookup row = entry.isTombstone() ? null : probe.rowOf(entry);
            return row != null && row.expiresAt() > nowMillis;
        };
    }

    private static boolean areSame(Live then, Live now, RowFormat format) {
        EntryCursor a = then.entries;
        EntryCursor b = now.entries;
        while (then.next()) {
            if (!now.next()
                    || Keys.compare(a.key(), a.keyLength(), b.key(), b.keyLength()) != 0
                    || a.expiresAt() != b.expiresAt()
                    || !areSameRow(format, a.copyKey(), a.copyValue(), b.copyValue())) {
                return false;
            }
        }
        return !now.next();
    }

    /** Cooling rewrites a row in the newest schema, which changes its bytes and nothing else. */
    private static boolean areSameRow(RowFormat format, byte[] key, byte[] a, byte[] b) {
        return Arrays.equals(a, b) || Arrays.equals(format.upToDate(key, a), format.upToDate(key, b));
    }

    private record Live(EntryCursor entries, Predicate<EntryCursor> counts) {
        boolean next() {
            while (entries.next()) {
                if (counts.test(entries)) {
                    return true;
                }
            }
            return false;
        }
    }
}
