package dev.basalt.compaction;

import dev.basalt.core.EntryCursor;
import dev.basalt.core.io.Directory;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.io.FileOutput;
import dev.basalt.model.KeyRange;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Brings whole files into a directory. Each call returns an open, synced file whose one reference the caller holds, and
 * leaves nothing behind if it fails.
 */
public final class FileImports {
    private static final int COPY_BYTES = 1 << 20;

    private FileImports() {}

    /** The sum of a file's keys and values, and its longest value. */
    public interface Sizes {
        long rowBytes();

        int largestValueBytes();
    }

    /** A file of values that never expire, which {@code writer} writes and finishes. */
    public static DataFile write(DataFiles target, FileKind kind, Function<FileOutput, ? extends Sizes> writer) {
        long number = target.takeNumber();
        FileTally tally = new FileTally(0);
        try (FileOutput out = new FileOutput(target.directory(), kind.fileName(number), kind)) {
            Sizes sizes = writer.apply(out);
            tally.add(sizes.rowBytes(), sizes.largestValueBytes());
        }
        return target.openWritten(number, kind, tally);
    }

    /** A copy of a file that no manifest describes. Each of its entries is shown to {@code check} first. */
    public static DataFile adopt(DataFiles target, DataFile foreign, long nowMillis, Consumer<EntryCursor> check) {
        FileTally tally = new FileTally(nowMillis);
        for (EntryCursor entries = foreign.contents().cursor(KeyRange.all(), false); entries.next(); ) {
            check.accept(entries);
            tally.add(entries);
        }
        long number = target.takeNumber();
        FileKind kind = foreign.info().kind();
        copyBytes(foreign.bytes(), target, kind.fileName(number));
        return target.openWritten(number, kind, tally);
    }

    /** Another store's file under a new number: a hard link to it if {@code linkFrom} allows one, or else a copy. */
    public static DataFile copy(DataFiles target, DataFile file, @Nullable Directory linkFrom) {
        FileInfo info = file.info().renumbered(target.takeNumber());
        if (linkFrom == null
                || !target.directory().link(info.name(), linkFrom, file.info().name())) {
            copyBytes(file.bytes(), target, info.name());
        }
        try {
            return target.open(info);
        } catch (RuntimeException e) {
            target.delete(info.name());
            throw e;
        }
    }

    /** Reads the mapping rather than the name, which a compaction may have deleted. */
    private static void copyBytes(MemorySegment bytes, DataFiles target, String name) {
        byte[] buffer = new byte[(int) Math.min(COPY_BYTES, bytes.byteSize())];
        Directory.AppendFile created = target.directory().create(name);
        try (Directory.AppendFile out = created) {
            for (long at = 0; at < bytes.byteSize(); at += buffer.length) {
                int length = (int) Math.min(buffer.length, bytes.byteSize() - at);
                MemorySegment.copy(bytes, ValueLayout.JAVA_BYTE, at, buffer, 0, length);
                out.append(buffer, 0, length);
            }
            out.sync();
        } catch (RuntimeException | Error e) {
            target.delete(name);
            throw e;
        }
    }
}
