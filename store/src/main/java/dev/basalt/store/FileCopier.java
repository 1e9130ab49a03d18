package dev.basalt.store;

import static java.util.Objects.requireNonNull;

import dev.basalt.compaction.DataFile;
import dev.basalt.compaction.DataFiles;
import dev.basalt.compaction.FileImports;
import dev.basalt.compaction.FileInfo;
import dev.basalt.core.io.Directory;
import dev.basalt.model.CorruptionException;
import dev.basalt.model.StorageException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives a directory each of another store's files once, however many tables and tags hold it. */
final class FileCopier {
    private final DataFiles target;
    private final @Nullable Directory linkFrom;
    /** By serial, what an earlier run left in the target. */
    private final Map<Long, FileInfo> earlier = new HashMap<>();
    /** By serial, what the target is known to hold intact. */
    private final Map<Long, FileInfo> present = new HashMap<>();

    private final List<FileInfo> written = new ArrayList<>();

    /** With {@code linkFrom}, files are linked where they can be, and not read. Otherwise all are verified. */
    FileCopier(DataFiles target, @Nullable Directory linkFrom, Stream<FileInfo> leftEarlier) {
        this.target = target;
        this.linkFrom = linkFrom;
        leftEarlier.forEach(file -> earlier.put(file.serial(), file));
    }

    /** What this has added to the target. */
    List<FileInfo> written() {
        return written;
    }

    /** Takes in a new file of the target's, and unmaps it. */
    void accept(DataFile file) {
        written.add(file.info());
        check(file);
    }

    /** The tables, with the target's files in place of the open ones that {@code source} gives for each. */
    List<Manifest.Table> copy(List<Manifest.Table> tables, Function<FileInfo, DataFile> source) {
        return tables.stream()
                .map(table -> table.withFiles(file -> {
                    if (!present.containsKey(file.serial()) && !reuse(file)) {
                        copy(source.apply(file));
                    }
                    return requireNonNull(present.get(file.serial()));
                }))
                .toList();
    }

    private boolean reuse(FileInfo file) {
        FileInfo old = earlier.get(file.serial());
        if (old == null || !old.equals(file.renumbered(old.number()))) {
            return false;
        }
        try {
            check(target.open(old));
            return true;
        } catch (CorruptionException | StorageException damagedSince) {
            return false;
        }
    }

    private void copy(DataFile file) {
        try {
            accept(FileImports.copy(target, file, linkFrom));
        } catch (CorruptionException e) {
            // If the original is at fault, that is the file to name.
            file.contents().verify();
            throw e;
        }
    }

    private void check(DataFile copy) {
        try {
            if (linkFrom == null) {
                copy.contents().verify();
            }
            present.put(copy.info().serial(), copy.info());
        } finally {
            target.unmap(copy);
        }
    }
}
