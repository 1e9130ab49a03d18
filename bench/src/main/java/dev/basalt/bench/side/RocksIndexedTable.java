package dev.basalt.bench.side;

import dev.basalt.model.Row;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * An index kept by hand in a second column family, in the cheapest way that is right for one writer: an insert reads
 * nothing, a replacement reads the old row to delete its entry, and a lookup fetches its rows with one multi-get.
 */
final class RocksIndexedTable implements IndexedTable {
    private static final byte[] EMPTY = {};

    private final RocksDB db;
    private final ColumnFamilyHandle rows;
    private final ColumnFamilyHandle index;
    private final WriteOptions writing;
    private final WriteBatch batch;
    private final Layout layout;
    private final ByteBuffer buffer = ByteBuffer.allocate(4096);

    RocksIndexedTable(
            RocksDB db, List<ColumnFamilyHandle> families, WriteOptions writing, WriteBatch batch, Layout layout) {
        this.db = db;
        this.rows = families.get(0);
        this.index = families.get(1);
        this.writing = writing;
        this.batch = batch;
        this.layout = layout;
    }

    @Override
    public void insert(Row row) {
        insertAll(List.of(row));
    }

    @Override
    public void insertAll(List<Row> added) {
        try {
            for (Row row : added) {
                byte[] key = key(row);
                layout.codec().writeValue(row, buffer.clear());
                batch.put(rows, key, written());
                batch.put(index, entry(row, key), EMPTY);
            }
            db.write(writing, batch);
            batch.clear();
        } catch (RocksDBException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void replace(Row row) {
        try {
            byte[] key = key(row);
            int length = db.get(rows, key, buffer.array());
            Row old = layout.codec()
                    .read(layout.codec().keyOf(row), buffer.clear().limit(length));
            batch.delete(index, entry(old, key));
        } catch (RocksDBException e) {
            throw new IllegalStateException(e);
        }
        insert(row);
    }

    @Override
    public List<Row> find(String value) {
        Codec.writeText(value, buffer.clear());
        byte[] prefix = written();
        List<byte[]> keys = new ArrayList<>();
        try (RocksIterator entries = db.newIterator(index)) {
            for (entries.seek(prefix); entries.isValid(); entries.next()) {
                int length = entries.key(buffer.array());
                if (!Arrays.equals(buffer.array(), 0, prefix.length, prefix, 0, prefix.length)) {
                    break;
                }
                keys.add(Arrays.copyOfRange(buffer.array(), prefix.length, length));
            }
            entries.status();
            List<byte[]> values =
                    keys.isEmpty() ? List.of() : db.multiGetAsList(Collections.nCopies(keys.size(), rows), keys);
            List<Row> found = new ArrayList<>(keys.size());
            for (int i = 0; i < keys.size(); i++) {
                found.add(layout.codec()
                        .read(layout.readKey().apply(ByteBuffer.wrap(keys.get(i))), ByteBuffer.wrap(values.get(i))));
            }
            return found;
        } catch (RocksDBException e) {
            throw new IllegalStateException(e);
        }
    }

    private byte[] key(Row row) {
        layout.codec().writeKey(layout.codec().keyOf(row), buffer.clear());
        return written();
    }

    private byte[] entry(Row row, byte[] key) {
        Codec.writeText((String) Objects.requireNonNullElse(row.get(layout.column()), ""), buffer.clear());
        buffer.put(key);
        return written();
    }

    private byte[] written() {
        return Arrays.copyOf(buffer.array(), buffer.position());
    }
}
