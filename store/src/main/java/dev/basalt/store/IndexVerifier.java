package dev.basalt.store;

import dev.basalt.core.EntryCursor;
import dev.basalt.core.Lookup;
import dev.basalt.core.Mutation;
import dev.basalt.core.RowReader;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.Directory;
import dev.basalt.model.DuplicateException;
import dev.basalt.model.KeyRange;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Checks that every row has its entry in each of its table's indexes, and that the unique ones are. */
final class IndexVerifier {
    private static final long BUDGET_BYTES = 128 << 20;

    private IndexVerifier() {}

    static List<String> problems(Directory directory) {
        // With the clock at its end, only rows that never expire can clash: the writer's clock is not known here.
        InstantSource end = InstantSource.fixed(Instant.ofEpochMilli(Mutation.NEVER - 1));
        Settings settings = new Settings(false, true, BUDGET_BYTES, Settings.DEFAULT_FILE_BYTES, 1, 0, end);
        List<String> problems = new ArrayList<>();
        try (Engine engine = Engine.open(directory, settings);
                ReadPoint point = engine.pin(false)) {
            for (SecondaryIndex index : point.view.catalog.indexes()) {
                String which = "index " + index.name() + " in " + directory.path();
                long missing = rowsWithoutEntries(point, index);
                if (missing > 0) {
                    problems.add(which + " lacks " + missing + " of its table's rows: drop it and create it again");
                }
                try {
                    if (index.definition().unique()) {
                        Uniqueness.check(point, index, KeyRange.all());
                    }
                } catch (DuplicateException e) {
                    problems.add(which + " is not unique: " + e.getMessage());
                }
            }
        }
        return problems;
    }

    private static long rowsWithoutEntries(ReadPoint point, SecondaryIndex index) {
        RowReader reader = new RowReader(index.table().format());
        ByteWriter scratch = new ByteWriter();
        long missing = 0;
        for (EntryCursor rows = point.entries(index.table(), KeyRange.all(), false); rows.next(); ) {
            if (!rows.isTombstone()) {
                Mutation.Put wanted =
                        index.codec().entry(index.id(), reader.read(rows), rows.key(), rows.keyLength(), scratch);
                Lookup found = new Lookup(wanted.key());
                point.find(index.entries(), found, false);
                missing += found.hasValue() && Arrays.equals(found.value(), wanted.value()) ? 0 : 1;
            }
        }
        return missing;
    }
}
