package dev.basalt.compaction;

import dev.basalt.columnar.StripeFile;
import dev.basalt.core.Cache;
import dev.basalt.core.Mutation;
import dev.basalt.core.SortedFile;
import dev.basalt.core.io.Directory;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.io.MappedFile;
import dev.basalt.model.KeyRange;
import dev.basalt.model.StorageException;
import dev.basalt.sstable.SSTable;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;

/** Numbers, opens, deletes and unmaps a store's data files. Any thread may call. */
public final class DataFiles implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger("dev.basalt");

    private final Directory directory;
    private final Cache cache;
    private final AtomicLong nextNumber = new AtomicLong(1);
    private final Set<DataFile> open = ConcurrentHashMap.newKeySet();

    public DataFiles(Directory directory, Cache cache) {
        this.directory = directory;
        this.cache = cache;
    }

    public Directory directory() {
        return directory;
    }

    public Cache cache() {
        return cache;
    }

    /** The heap for writing one file: the eighth of the budget beside the cache's three, and as small as that in a small heap. */
    long bufferBytes() {
        return cache.usage().capacityBytes() / 3;
    }

    public long nextNumber() {
        return nextNumber.get();
    }

    /** Keeps every number below {@code number} from being given out. */
    public void skipTo(long number) {
        nextNumber.accumulateAndGet(number, Math::max);
    }

    public long takeNumber() {
        return nextNumber.getAndIncrement();
    }

    /** Opens a file that a manifest lists. The caller holds its one reference. */
    public DataFile open(FileInfo info) {
        return open(info.name(), info.kind(), (mapping, contents) -> {
            if (mapping.fingerprint() != info.fingerprint()
                    || mapping.segment().byteSize() != info.diskBytes()
                    || contents.entryCount() != info.entries()) {
                throw mapping.damage(0, "it is not the file that the manifest lists under this name");
            }
            return info;
        });
    }

    /** Opens a file of which nothing is known beforehand. Its {@link FileInfo} has only what the footer gives. */
    public DataFile openUnlisted(String name, FileKind kind) {
        return open(name, kind, (mapping, contents) -> {
            long bytes = mapping.segment().byteSize();
            return new FileInfo(
                    kind.numberOf(name),
                    0,
                    kind,
                    bytes,
                    mapping.fingerprint(),
                    KeyRange.all(),
                    contents.entryCount(),
                    0,
                    bytes,
                    0,
                    Mutation.NEVER);
        });
    }

    /** Opens a file that has just been written, or else deletes it. */
    DataFile openWritten(long number, FileKind kind, FileTally tally) {
        try {
            return open(
                    kind.fileName(number),
                    kind,
                    (mapping, contents) -> tally.describe(number, kind, mapping, contents));
        } catch (RuntimeException e) {
            delete(kind.fileName(number));
            throw e;
        }
    }

    private DataFile open(String name, FileKind kind, BiFunction<MappedFile, SortedFile, FileInfo> describe) {
        MappedFile mapping = MappedFile.open(directory, name, kind);
        try {
            SortedFile contents =
                    kind == FileKind.STRIPES ? StripeFile.open(mapping, cache) : SSTable.open(mapping, cache);
            DataFile file = new DataFile(describe.apply(mapping, contents), mapping, contents);
            open.add(file);
            return file;
        } catch (RuntimeException e) {
            mapping.close();
            throw e;
        }
    }

    /** Deletes a file that no manifest needs. Its readers keep their mapping; a failure is left for the next open. */
    public void delete(String name) {
        try {
            directory.delete(name);
        } catch (StorageException e) {
            LOG.log(System.Logger.Level.WARNING, "A file that is no longer needed stays until the next open", e);
        }
    }

    public void delete(FileInfo info) {
        open.stream().filter(file -> file.info().number() == info.number()).forEach(file -> file.deleted = true);
        delete(info.name());
    }

    /** Unmaps and deletes new files that were never installed. */
    public void discard(List<Slice> written) {
        for (Slice slice : written) {
            unmap(slice.file());
            delete(slice.file().info().name());
        }
    }

    /** Unmaps a file. This briefly stops every thread, so it belongs off the request path. */
    public void unmap(DataFile file) {
        if (open.remove(file)) {
            file.close();
        }
    }

    /** The disk space that deleted files keep because somebody still reads them. */
    public long deletedButMappedBytes() {
        return open.stream()
                .filter(file -> file.deleted)
                .mapToLong(file -> file.info().diskBytes())
                .sum();
    }

    @Override
    public void close() {
        open.forEach(this::unmap);
    }
}
