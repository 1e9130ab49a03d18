package dev.basalt.bench.side;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.lmdbjava.Cursor;
import org.lmdbjava.Dbi;
import org.lmdbjava.DbiFlags;
import org.lmdbjava.Env;
import org.lmdbjava.EnvFlags;
import org.lmdbjava.GetOp;
import org.lmdbjava.Txn;

/** LMDB through lmdbjava. Each get or scan renews a read transaction, and so sees the latest writes, as the others do. */
final class LmdbStore implements Store {
    private static final long MAP_BYTES = 1L << 40;
    private static final int MAX_ENTRY_BYTES = 4096;

    private final Env<ByteBuffer> env;
    private final List<Dbi<ByteBuffer>> tables;
    private final List<Handle> handles = new ArrayList<>();

    LmdbStore(Path directory, Mode mode, int tableCount) {
        EnvFlags[] flags = mode == Mode.SYNCED
                ? new EnvFlags[] {EnvFlags.MDB_NOTLS}
                : new EnvFlags[] {EnvFlags.MDB_NOTLS, EnvFlags.MDB_NOSYNC};
        env = Env.create().setMapSize(MAP_BYTES).setMaxDbs(tableCount).open(directory.toFile(), flags);
        tables = IntStream.range(0, tableCount)
                .mapToObj(i -> env.openDbi("table" + i, DbiFlags.MDB_CREATE))
                .toList();
    }

    @Override
    public synchronized Keyspace table(int index) {
        handles.add(new Handle(tables.get(index)));
        return handles.getLast();
    }

    @Override
    public void settle() {
        env.sync(true);
    }

    @Override
    public void compact() {
        settle();
    }

    @Override
    public synchronized void close() {
        for (Handle handle : handles) {
            handle.cursor.close();
            handle.reading.close();
        }
        env.close();
    }

    private static int copy(ByteBuffer from, byte[] to) {
        int length = from.remaining();
        from.get(0, to, 0, length);
        return length;
    }

    private final class Handle implements Keyspace {
        private final ByteBuffer nativeKey = ByteBuffer.allocateDirect(MAX_ENTRY_BYTES);
        private final ByteBuffer nativeValue = ByteBuffer.allocateDirect(MAX_ENTRY_BYTES);
        private final Txn<ByteBuffer> reading = env.txnRead();
        private final Dbi<ByteBuffer> table;
        private final Cursor<ByteBuffer> cursor;
        private @Nullable Txn<ByteBuffer> writing;

        Handle(Dbi<ByteBuffer> table) {
            this.table = table;
            cursor = table.openCursor(reading);
            reading.reset();
        }

        private ByteBuffer key(byte[] key) {
            return nativeKey.clear().put(key).flip();
        }

        @Override
        public void put(byte[] key, byte[] value) {
            stage(key, value);
            commit();
        }

        @Override
        public void delete(byte[] key) {
            table.delete(key(key));
        }

        @Override
        public void stage(byte[] key, byte[] value) {
            if (writing == null) {
                writing = env.txnWrite();
            }
            table.put(writing, key(key), nativeValue.clear().put(value).flip());
        }

        @Override
        public void commit() {
            if (writing != null) {
                writing.commit();
                writing.close();
                writing = null;
            }
        }

        @Override
        public int get(byte[] key, byte[] value) {
            reading.renew();
            ByteBuffer found = table.get(reading, key(key));
            int length = found == null ? ABSENT : copy(found, value);
            reading.reset();
            return length;
        }

        @Override
        public Scan scan(byte[] from) {
            reading.renew();
            cursor.renew(reading);
            return new Walk(from.length == 0 ? cursor.first() : cursor.get(key(from), GetOp.MDB_SET_RANGE), false);
        }

        @Override
        public Scan scanReverse() {
            reading.renew();
            cursor.renew(reading);
            return new Walk(cursor.last(), true);
        }

        private final class Walk implements Scan {
            private final boolean reverse;
            private boolean valid;
            private boolean started;

            Walk(boolean valid, boolean reverse) {
                this.valid = valid;
                this.reverse = reverse;
            }

            @Override
            public int next(byte[] key, byte[] value) {
                if (started) {
                    valid = reverse ? cursor.prev() : cursor.next();
                }
                started = true;
                if (!valid) {
                    return ABSENT;
                }
                copy(cursor.key(), key);
                return copy(cursor.val(), value);
            }

            @Override
            public void close() {
                reading.reset();
            }
        }
    }
}
