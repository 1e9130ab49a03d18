package dev.basalt.store;

import static java.util.Objects.requireNonNull;

import dev.basalt.compaction.DataFile;
import dev.basalt.compaction.DataFiles;
import dev.basalt.core.Cache;
import dev.basalt.core.EntryCursor;
import dev.basalt.core.RowReader;
import dev.basalt.core.SortedFile;
import dev.basalt.core.io.Directory;
import dev.basalt.model.CorruptionException;
import dev.basalt.model.KeyRange;
import dev.basalt.model.SchemaException;
import dev.basalt.model.StorageException;
import dev.basalt.report.VerifyReport;
import dev.basalt.wal.LogReplay;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Checks every checksum and ordering in a store. It takes no lock and changes nothing, so a writer may be running. */
public final class Verifier {
    private static final int CACHE_BYTES = 32 << 20;

    private final List<String> problems = new ArrayList<>();
    private int files;
    private long bytes;
    private long entries;

    private Verifier() {}

    public static VerifyReport verify(Directory directory) {
        Verifier verifier = new Verifier();
        try (DataFiles dataFiles = new DataFiles(directory, new Cache(CACHE_BYTES))) {
            verifier.check(() -> verifier.checkStore(StoreFiles.open(dataFiles, Manifest::allFiles), directory));
        }
        return new VerifyReport(verifier.files, verifier.bytes, verifier.entries, List.copyOf(verifier.problems));
    }

    private void check(Runnable check) {
        try {
            check.run();
        } catch (CorruptionException | StorageException e) {
            StoreFiles.rethrowIfDenied(e);
            problems.add(String.valueOf(e.getMessage()));
        }
    }

    private void checkStore(StoreFiles store, Directory directory) {
        try (LogReplay logs = store.logs()) {
            files += 1 + (int) (logs.nextNumber() - store.manifest().firstLog());
            check(() -> Manifest.readSpare(directory));
            check(() -> checkLogs(logs, directory));
        }
        store.problems().values().forEach(problem -> problems.add(String.valueOf(problem.getMessage())));

        // A file that several tags hold is read once, as part of the first table that has it.
        Map<Long, TableDefinition> owners = new TreeMap<>();
        Map<Long, Set<Manifest.Part>> partsByFile = new HashMap<>();
        for (Manifest.Table table : store.manifest().allTables()) {
            table.runs().stream().flatMap(List::stream).forEach(part -> {
                owners.putIfAbsent(part.file().number(), table.definition());
                partsByFile
                        .computeIfAbsent(part.file().number(), _ -> new HashSet<>())
                        .add(part);
            });
        }
        owners.forEach((number, table) -> {
            DataFile file = store.files().get(number);
            files++;
            if (file != null) {
                check(() -> checkFile(file, requireNonNull(partsByFile.get(number)), table));
            }
        });
        if (problems.isEmpty()
                && store.manifest().tables().stream()
                        .anyMatch(table -> table.definition().index() != null)) {
            check(() -> problems.addAll(IndexVerifier.problems(directory)));
        }
    }

    private void checkLogs(LogReplay logs, Directory directory) {
        IntSummaryStatistics tableIds = new IntSummaryStatistics();
        logs.replay(batch -> batch.forEach(mutation -> tableIds.accept(mutation.table())));
        entries += tableIds.getCount();
        // Read afresh, as a live writer may have created a table meanwhile.
        Manifest.read(directory).checkKnows(tableIds.getMax(), directory);
    }

    private void checkFile(DataFile file, Set<Manifest.Part> parts, TableDefinition table) {
        SortedFile contents = file.contents();
        contents.verify();
        bytes += file.info().diskBytes();
        entries += contents.entryCount();
        if (count(contents, file.info().bounds()) != contents.entryCount()
                || parts.stream().anyMatch(part -> count(contents, part.bounds()) != part.entries())) {
            throw new CorruptionException(file.path(), 0, "its keys are not in the range that the manifest gives");
        }
        if (table.isTyped() && !file.info().isStripes()) {
            RowReader reader = new RowReader(table.format());
            for (EntryCursor cursor = contents.cursor(KeyRange.all(), false); cursor.next(); ) {
                try {
                    if (!cursor.isTombstone()) {
                        reader.read(cursor);
                    }
                } catch (SchemaException e) {
                    throw new CorruptionException(
                            file.path(), 0, "it holds a row that does not fit table " + table.name(), e);
                }
            }
        }
    }

    private static int count(SortedFile contents, KeyRange range) {
        return contents.positionAfter(range) - contents.positionOf(range.start());
    }
}
