package dev.basalt.bench.side;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.rocksdb.AbstractNativeReference;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.CompactRangeOptions.BottommostLevelCompaction;
import org.rocksdb.CompressionType;
import org.rocksdb.DBOptions;
import org.rocksdb.DataBlockIndexType;
import org.rocksdb.FlushOptions;
import org.rocksdb.HyperClockCache;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** RocksDB through JNI, tuned for gets. A table is a column family. */
final class RocksStore implements Store {
    private static final int BLOOM_BITS_PER_KEY = 10;
    private static final int BACKGROUND_JOBS = 2;
    private static final long POLL_NANOS = 1_000_000;

    static {
        RocksDB.loadLibrary();
    }

    /** Newest first, which is the order to close them in. */
    private final Deque<AbstractNativeReference> owned = new ConcurrentLinkedDeque<>();

    private final List<ColumnFamilyHandle> families = new ArrayList<>();
    private final Mode mode;
    private final WriteOptions writing;
    private final ReadOptions reading;
    private final RocksDB db;

    RocksStore(Path directory, Mode mode, int tables) {
        this.mode = mode;
        writing = own(new WriteOptions()).setSync(mode == Mode.SYNCED);
        reading = own(new ReadOptions());
        ColumnFamilyOptions family = own(new ColumnFamilyOptions())
                .setCompressionType(CompressionType.NO_COMPRESSION)
                .setBottommostCompressionType(
                        mode == Mode.COLD ? CompressionType.ZSTD_COMPRESSION : CompressionType.NO_COMPRESSION)
                .setTableFormatConfig(new BlockBasedTableConfig()
                        .setFilterPolicy(own(new BloomFilter(BLOOM_BITS_PER_KEY)))
                        .setDataBlockIndexType(DataBlockIndexType.kDataBlockBinaryAndHash)
                        .setBlockCache(own(new HyperClockCache(CACHE_BYTES, 0, -1, false))));
        DBOptions options = own(new DBOptions())
                .setCreateIfMissing(true)
                .setCreateMissingColumnFamilies(true)
                .setMaxBackgroundJobs(BACKGROUND_JOBS);
        List<ColumnFamilyDescriptor> descriptors = IntStream.range(0, Math.max(1, tables))
                .mapToObj(i -> i == 0 ? RocksDB.DEFAULT_COLUMN_FAMILY : ("table" + i).getBytes(UTF_8))
                .map(name -> new ColumnFamilyDescriptor(name, family))
                .toList();
        try {
            db = own(RocksDB.open(options, directory.toString(), descriptors, families));
        } catch (RocksDBException e) {
            throw new IllegalStateException(e);
        }
        families.forEach(owned::push);
    }

    private <T extends AbstractNativeReference> T own(T resource) {
        owned.push(resource);
        return resource;
    }

    @Override
    public Keyspace table(int index) {
        return new Handle(families.get(index));
    }

    @Override
    public IndexedTable indexed(IndexedTable.Layout layout) {
        return new RocksIndexedTable(db, families, writing, own(new WriteBatch()), layout);
    }

    @Override
    public void settle() {
        unchecked(() -> {
            db.flush(own(new FlushOptions()).setWaitForFlush(true), families);
            // Asked twice, because a compaction that has just ended may have made another due.
            while (isCompactionDue()
                    || db.getLongProperty("rocksdb.num-running-compactions") > 0
                    || isCompactionDue()) {
                LockSupport.parkNanos(POLL_NANOS);
            }
        });
    }

    private boolean isCompactionDue() throws RocksDBException {
        return db.getAggregatedLongProperty("rocksdb.compaction-pending") > 0;
    }

    @Override
    public void compact() {
        CompactRangeOptions options = own(new CompactRangeOptions());
        if (mode == Mode.COLD) {
            // Files that only moved to the bottom level would otherwise stay uncompressed.
            options.setBottommostLevelCompaction(BottommostLevelCompaction.kForceOptimized);
        }
        families.forEach(family -> unchecked(() -> db.compactRange(family, null, null, options)));
        settle();
    }

    @Override
    public void close() {
        owned.forEach(AbstractNativeReference::close);
    }

    private interface Call {
        void run() throws RocksDBException;
    }

    private static void unchecked(Call call) {
        try {
            call.run();
        } catch (RocksDBException e) {
            throw new IllegalStateException(e);
        }
    }

    private final class Handle implements Keyspace {
        private final ColumnFamilyHandle family;
        private final WriteBatch batch = own(new WriteBatch());

        Handle(ColumnFamilyHandle family) {
            this.family = family;
        }

        @Override
        public void put(byte[] key, byte[] value) {
            unchecked(() -> db.put(family, writing, key, value));
        }

        @Override
        public void delete(byte[] key) {
            unchecked(() -> db.delete(family, writing, key));
        }

        @Override
        public void stage(byte[] key, byte[] value) {
            unchecked(() -> batch.put(family, key, value));
        }

        @Override
        public void commit() {
            unchecked(() -> db.write(writing, batch));
            batch.clear();
        }

        @Override
        public int get(byte[] key, byte[] value) {
            try {
                return db.get(family, reading, key, value);
            } catch (RocksDBException e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        public Scan scan(byte[] from) {
            RocksIterator iterator = db.newIterator(family, reading);
            iterator.seek(from);
            return new Walk(iterator, false);
        }

        @Override
        public Scan scanReverse() {
            RocksIterator iterator = db.newIterator(family, reading);
            iterator.seekToLast();
            return new Walk(iterator, true);
        }
    }

    private static final class Walk implements Keyspace.Scan {
        private final RocksIterator iterator;
        private final boolean reverse;
        private boolean started;

        Walk(RocksIterator iterator, boolean reverse) {
            this.iterator = iterator;
            this.reverse = reverse;
        }

        @Override
        public int next(byte[] key, byte[] value) {
            if (!started) {
                started = true;
            } else if (reverse) {
                iterator.prev();
            } else {
                iterator.next();
            }
            if (!iterator.isValid()) {
                unchecked(iterator::status);
                return Keyspace.ABSENT;
            }
            iterator.key(key);
            return iterator.value(value);
        }

        @Override
        public void close() {
            iterator.close();
        }
    }
}
