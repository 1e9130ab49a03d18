package dev.basalt.bench.suite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.bench.side.Keyspace;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Vector;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import site.ycsb.ByteArrayByteIterator;
import site.ycsb.ByteIterator;
import site.ycsb.DB;
import site.ycsb.Status;

/**
 * One YCSB client's view of any side. As in YCSB's own RocksDB binding, a record is one value, and an update reads it
 * and writes it back. YCSB ignores a failed read, so a wrong one throws.
 *
 * <pre>| hash of the key: 4 | field0: 100 | ... | field9: 100 |</pre>
 */
final class YcsbBinding extends DB {
    private static final List<String> FIELDS =
            IntStream.range(0, 10).mapToObj(i -> "field" + i).toList();
    private static final int FIELD_BYTES = 100;
    private static final int RECORD_BYTES = offset(FIELDS.size());
    private static final int MAX_KEY_BYTES = 32;

    private final Keyspace table;
    private final AtomicLong inserted;
    private final byte[] foundKey = new byte[MAX_KEY_BYTES];
    private final byte[] record = new byte[RECORD_BYTES];
    private final ByteBuffer header = ByteBuffer.wrap(record);

    YcsbBinding(Keyspace table, AtomicLong inserted) {
        this.table = table;
        this.inserted = inserted;
    }

    @Override
    public Status read(String tableName, String key, Set<String> fields, Map<String, ByteIterator> result) {
        check(key, table.get(key.getBytes(UTF_8), record));
        decode(result);
        return Status.OK;
    }

    @Override
    @SuppressWarnings("NonApiType") // YCSB fixes the signature.
    public Status scan(
            String tableName,
            String start,
            int count,
            Set<String> fields,
            Vector<HashMap<String, ByteIterator>> result) {
        List<HashMap<String, ByteIterator>> rows = result;
        try (Keyspace.Scan scan = table.scan(start.getBytes(UTF_8))) {
            check(start, scan.next(foundKey, record));
            do {
                rows.add(new HashMap<>());
                decode(rows.getLast());
            } while (rows.size() < count && scan.next(foundKey, record) == RECORD_BYTES);
        }
        return Status.OK;
    }

    @Override
    public Status update(String tableName, String key, Map<String, ByteIterator> values) {
        byte[] stored = key.getBytes(UTF_8);
        check(key, table.get(stored, record));
        write(stored, values);
        return Status.OK;
    }

    @Override
    public Status insert(String tableName, String key, Map<String, ByteIterator> values) {
        header.putInt(0, key.hashCode());
        write(key.getBytes(UTF_8), values);
        inserted.incrementAndGet();
        return Status.OK;
    }

    @Override
    public Status delete(String tableName, String key) {
        table.delete(key.getBytes(UTF_8));
        return Status.OK;
    }

    /** Throws unless the table holds as many whole records as were inserted. */
    void checkAll() {
        long found = 0;
        try (Keyspace.Scan scan = table.scan(new byte[0])) {
            while (scan.next(foundKey, record) == RECORD_BYTES) {
                found++;
            }
        }
        if (found != inserted.get()) {
            throw new WrongAnswer("a scan read " + found + " of " + inserted + " records");
        }
    }

    private void check(String key, int length) {
        if (length != RECORD_BYTES || header.getInt(0) != key.hashCode()) {
            throw new WrongAnswer("key " + key + " gave a wrong record, of length " + length);
        }
    }

    private void write(byte[] key, Map<String, ByteIterator> values) {
        values.forEach((field, value) ->
                System.arraycopy(value.toArray(), 0, record, offset(FIELDS.indexOf(field)), FIELD_BYTES));
        table.put(key, record);
    }

    private void decode(Map<String, ByteIterator> result) {
        byte[] copy = record.clone();
        for (int field = 0; field < FIELDS.size(); field++) {
            result.put(FIELDS.get(field), new ByteArrayByteIterator(copy, offset(field), FIELD_BYTES));
        }
    }

    private static int offset(int field) {
        return Integer.BYTES + field * FIELD_BYTES;
    }
}
