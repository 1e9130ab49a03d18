package dev.basalt.bench.side;

import dev.basalt.Basalt;
import dev.basalt.Batch;
import dev.basalt.Cursor;
import dev.basalt.Durability;
import dev.basalt.Options;
import dev.basalt.RecordTable;
import dev.basalt.Table;
import dev.basalt.model.KeyRange;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Basalt through its public API, with its default options but for what the mode asks. */
final class BasaltStore implements Store {
    private final Basalt db;
    private final Mode mode;
    private final List<Table> tables;

    BasaltStore(Path directory, Mode mode, int tableCount) {
        Options options =
                Options.defaults().withDurability(mode == Mode.SYNCED ? Durability.SYNC : Durability.BUFFERED);
        this.db = Basalt.open(directory, mode == Mode.COLD ? options.withMemoryBudget(CACHE_BYTES) : options);
        this.mode = mode;
        this.tables = IntStream.range(0, tableCount)
                .mapToObj(i -> db.table("table" + i))
                .toList();
    }

    @Override
    public Keyspace table(int index) {
        return new Handle(db, tables.get(index), new Batch());
    }

    @Override
    public <R> TypedTable<R> typed(Codec<R> codec) {
        return new Typed<>(db, codec.open(db));
    }

    @Override
    public IndexedTable indexed(IndexedTable.Layout layout) {
        return BasaltIndexedTable.open(db, layout);
    }

    @Override
    public void settle() {
        db.flush();
        db.awaitIdle();
    }

    @Override
    public void compact() {
        if (mode == Mode.COLD) {
            db.cool();
        } else {
            db.compact();
        }
        db.awaitIdle();
    }

    @Override
    public void close() {
        // AUTO may turn a range back into rows, and then the figures would not be those of stripes.
        try (db) {
            if (mode == Mode.COLD && db.stats().rowFileBytes() > 0 && db.stats().coldShare() < 1) {
                throw new IllegalStateException("a cooled store still holds row files: " + db.stats());
            }
        }
    }

    private record Handle(Basalt db, Table table, Batch batch) implements Keyspace {
        @Override
        public void put(byte[] key, byte[] value) {
            table.put(key, value);
        }

        @Override
        public void delete(byte[] key) {
            table.delete(key);
        }

        @Override
        public void stage(byte[] key, byte[] value) {
            batch.put(table, key, value);
        }

        @Override
        public void commit() {
            db.write(batch);
            batch.clear();
        }

        @Override
        public int get(byte[] key, byte[] value) {
            return table.get(key, value);
        }

        @Override
        public Scan scan(byte[] from) {
            return new Walk(table.scan(KeyRange.from(from)));
        }

        @Override
        public Scan scanReverse() {
            return new Walk(table.scanReverse(KeyRange.all()));
        }
    }

    private record Walk(Cursor cursor) implements Keyspace.Scan {
        @Override
        public int next(byte[] key, byte[] value) {
            if (!cursor.next()) {
                return Keyspace.ABSENT;
            }
            cursor.key(key);
            return cursor.value(value);
        }

        @Override
        public void close() {
            cursor.close();
        }
    }

    private record Typed<R>(Basalt db, RecordTable<R> table) implements TypedTable<R> {
        @Override
        public void put(R row) {
            table.put(row);
        }

        @Override
        public void putAll(List<R> rows) {
            Batch batch = new Batch();
            rows.forEach(row -> batch.put(table, row));
            db.write(batch);
        }

        @Override
        public @Nullable R get(Object... key) {
            return table.get(key);
        }
    }
}
