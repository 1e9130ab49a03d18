package dev.basalt.bench.suite;

import dev.basalt.bench.side.Keyspace;
import dev.basalt.bench.side.Keyspace.Scan;
import java.util.function.IntToLongFunction;
import java.util.function.LongConsumer;

/** The checked operations on one table of generated entries, for one thread. */
final class Workload {
    static final int BATCH_ENTRIES = 1000;

    static final int RANGE_ENTRIES = 50;
    private static final byte[] FIRST_KEY = {};

    private final Keyspace table;
    private final Entries entries;

    Workload(Keyspace table, Entries entries) {
        this.table = table;
        this.entries = entries;
    }

    void put(long index) {
        long id = entries.id(index);
        table.put(entries.key(id), entries.value(id));
    }

    void delete(long index) {
        table.delete(entries.key(entries.id(index)));
    }

    void putAll() {
        for (int index = 0; index < entries.count; index++) {
            put(index);
        }
    }

    void putAllInBatches() {
        putInBatches(entries::id);
    }

    /** The quickest way to fill a table whose loading is not measured. */
    void putAllInKeyOrder() {
        long[] ids = entries.sortedIds();
        putInBatches(index -> ids[index]);
    }

    private void putInBatches(IntToLongFunction idAt) {
        for (int start = 0; start < entries.count; start += BATCH_ENTRIES) {
            for (int index = start; index < Math.min(entries.count, start + BATCH_ENTRIES); index++) {
                long id = idAt.applyAsLong(index);
                table.stage(entries.key(id), entries.value(id));
            }
            table.commit();
        }
    }

    void get(long index) {
        long id = entries.id(index);
        entries.check(id, table.get(entries.key(id), entries.foundValue));
    }

    void getRandom(long step) {
        get(KeyShape.pick(step, entries.count));
    }

    /** Only for random keys, where the absent ones lie among those present. */
    void getAbsent(long step) {
        if (table.get(entries.key(entries.id(entries.count + step)), entries.foundValue) != Keyspace.ABSENT) {
            throw new WrongAnswer("a key that was never written has a value");
        }
    }

    /** An operation that seeks a random key and reads 50 entries. */
    LongConsumer rangeReader() {
        long lastId = entries.lastId();
        return step -> {
            long id = entries.id(KeyShape.pick(step, entries.count));
            try (Scan scan = table.scan(entries.key(id))) {
                expectNext(scan, id);
                if (readOn(scan, RANGE_ENTRIES - 1, 1) < RANGE_ENTRIES - 1 && entries.foundId() != lastId) {
                    throw new WrongAnswer("a range scan ended early");
                }
            }
        };
    }

    /** Seeks the key of one index, and expects the first entry from there to be that of another. */
    void seek(long fromIndex, long expectedIndex) {
        try (Scan scan = table.scan(entries.key(entries.id(fromIndex)))) {
            expectNext(scan, entries.id(expectedIndex));
        }
    }

    void scanAll() {
        readAll(table.scan(FIRST_KEY), 1);
    }

    void scanAllReverse() {
        readAll(table.scanReverse(), -1);
    }

    private void readAll(Scan scan, int direction) {
        try (scan) {
            int length = scan.next(entries.foundKey, entries.foundValue);
            entries.check(entries.foundId(), length);
            int read = 1 + readOn(scan, Integer.MAX_VALUE, direction);
            if (read != entries.count) {
                throw new WrongAnswer("a scan read " + read + " of " + entries.count + " entries");
            }
        }
    }

    private void expectNext(Scan scan, long id) {
        entries.check(id, scan.next(entries.foundKey, entries.foundValue));
        if (entries.foundId() != id) {
            throw new WrongAnswer("a seek found the wrong key");
        }
    }

    /** Reads up to {@code limit} entries after the one last found, and returns how many there were. */
    private int readOn(Scan scan, int limit, int direction) {
        long previous = entries.foundId();
        for (int read = 0; read < limit; read++) {
            int length = scan.next(entries.foundKey, entries.foundValue);
            if (length == Keyspace.ABSENT) {
                return read;
            }
            long id = entries.foundId();
            if (Long.compareUnsigned(id, previous) * direction <= 0) {
                throw new WrongAnswer("a scan's keys are out of order");
            }
            entries.check(id, length);
            previous = id;
        }
        return limit;
    }
}
