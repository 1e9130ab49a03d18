package dev.basalt.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.basalt.compaction.DataFile;
import dev.basalt.compaction.FileInfo;
import dev.basalt.compaction.Run;
import dev.basalt.compaction.Slice;
import dev.basalt.core.EntryCursor;
import dev.basalt.core.EntrySource;
import dev.basalt.core.Lookup;
import dev.basalt.core.RangeSet;
import dev.basalt.core.SortedFile;
import dev.basalt.core.row.RowCodec;
import dev.basalt.model.BasaltException;
import dev.basalt.model.CorruptionException;
import dev.basalt.model.KeyRange;
import dev.basalt.report.RepairReport;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Works out which keys of one table's files can still be read, and reports the rest. */
final class TableSalvage {
    private final Manifest.Table table;
    private final Map<Long, DataFile> files;
    private final Map<FileInfo, BasaltException> unreadable;
    private final Consumer<RepairReport.Loss> losses;
    private final byte[] scratch = new byte[64 << 10];

    /** A run less its damaged parts. Range deletes lie in the footers, so those over the damage still hold. */
    private record SalvagedRun(Run run, RangeSet rangeDeletes) implements EntrySource {
        @Override
        public boolean find(Lookup lookup) {
            return run.find(lookup) || rangeDeletes.covering(lookup.key(), lookup.key().length) != null;
        }

        @Override
        public EntryCursor cursor(KeyRange range, boolean reverse) {
            return run.cursor(range, reverse);
        }
    }

    TableSalvage(
            Manifest.Table table,
            Map<Long, DataFile> files,
            Map<FileInfo, BasaltException> unreadable,
            Consumer<RepairReport.Loss> losses) {
        this.table = table;
        this.files = files;
        this.unreadable = unreadable;
        this.losses = losses;
    }

    /** Newest first. */
    List<EntrySource> readableRuns() {
        List<EntrySource> runs = new ArrayList<>();
        for (int age = 0; age < table.runs().size(); age++) {
            List<Slice> readable = new ArrayList<>();
            List<KeyRange> deletes = new ArrayList<>();
            for (Manifest.Part part : table.runs().get(age)) {
                DataFile file = files.get(part.file().number());
                if (file == null) {
                    report(
                            age,
                            part.bounds(),
                            OptionalLong.of(part.entries()),
                            requireNonNull(unreadable.get(part.file())));
                } else {
                    deletes.addAll(
                            file.contents().rangeDeletes().within(part.bounds()).ranges());
                    // Only the bounds of these slices are used.
                    readableRanges(age, file.contents(), part)
                            .forEach(range -> readable.add(new Slice(file, range, 0)));
                }
            }
            runs.add(new SalvagedRun(new Run(readable), RangeSet.of(deletes)));
        }
        return runs;
    }

    private List<KeyRange> readableRanges(int age, SortedFile file, Manifest.Part part) {
        List<KeyRange> pieces = new ArrayList<>();
        try {
            KeyRange rest = part.bounds();
            for (byte[] boundary : file.partBoundaries()) {
                pieces.add(rest.intersect(KeyRange.before(boundary)));
                rest = rest.intersect(KeyRange.from(boundary));
            }
            pieces.add(rest);
        } catch (CorruptionException e) {
            report(age, part.bounds(), OptionalLong.of(part.entries()), e);
            return List.of();
        }
        List<KeyRange> readable = new ArrayList<>();
        Map<KeyRange, CorruptionException> lost = new LinkedHashMap<>();
        long entriesRead = 0;
        for (KeyRange piece : pieces) {
            if (!piece.isEmpty()) {
                entriesRead += read(file, piece, readable, lost);
            }
        }
        RangeSet gone = RangeSet.of(lost.keySet());
        for (KeyRange range : gone.ranges()) {
            CorruptionException cause = lost.entrySet().stream()
                    .filter(e -> range.encloses(e.getKey()))
                    .findFirst()
                    .orElseThrow()
                    .getValue();
            report(
                    age,
                    range,
                    gone.ranges().size() == 1 ? OptionalLong.of(part.entries() - entriesRead) : OptionalLong.empty(),
                    cause);
        }
        return readable;
    }

    /** Sorts one independent piece of a file into readable and lost ranges, and returns the entries that it read. */
    private long read(
            SortedFile file, KeyRange piece, List<KeyRange> readable, Map<KeyRange, CorruptionException> lost) {
        List<KeyRange> damaged = new ArrayList<>();
        long entries = 0;
        try {
            Map<KeyRange, CorruptionException> lostValues = new LinkedHashMap<>();
            for (EntryCursor cursor = file.cursor(piece, false); cursor.next(); ) {
                try {
                    for (int at = 0; at < cursor.valueLength(); at += scratch.length) {
                        cursor.readValue(at, scratch, 0, Math.min(scratch.length, cursor.valueLength() - at));
                    }
                    entries++;
                } catch (CorruptionException e) {
                    // A large value has a checksum of its own, and costs only its key.
                    lostValues.put(KeyRange.closed(cursor.copyKey(), cursor.copyKey()), e);
                }
            }
            damaged.addAll(lostValues.keySet());
            lost.putAll(lostValues);
        } catch (CorruptionException e) {
            lost.put(piece, e);
            return 0;
        }
        readable.addAll(RangeSet.of(damaged).complement().within(piece).ranges());
        return entries;
    }

    private void report(int age, KeyRange keys, OptionalLong entries, BasaltException cause) {
        boolean olderMayShow = table.runs().subList(age + 1, table.runs().size()).stream()
                .flatMap(List::stream)
                .anyMatch(older -> older.bounds().overlaps(keys));
        String name = table.definition().name();
        String description = cause.getMessage() + ". Table " + name + " loses "
                + (entries.isPresent() ? entries.getAsLong() + " of that file's entries" : "that file's entries")
                + ", with keys " + describe(keys)
                + (olderMayShow ? "; those keys may read as they did before, even if they were deleted" : "");
        losses.accept(new RepairReport.Loss(Optional.of(name), keys, entries, olderMayShow, description));
    }

    private String describe(KeyRange keys) {
        byte[] end = keys.end();
        if (end == null) {
            return "from " + describe(keys.start()) + " on";
        }
        // An end one zero byte past a key is that key, inclusive. In a typed table the zero could be the key's own.
        boolean inclusive = end.length > 0
                && end[end.length - 1] == 0
                && !(table.definition().isTyped() && isWholeKey(end));
        return "from " + describe(keys.start())
                + (inclusive
                        ? " through " + describe(Arrays.copyOf(end, end.length - 1))
                        : " to before " + describe(end));
    }

    private boolean isWholeKey(byte[] key) {
        RowCodec codec = table.definition().format().current();
        return codec.readKey(key, key.length, codec.newCells());
    }

    private String describe(byte[] key) {
        return table.definition().keyValues(key).stream()
                .map(value -> value instanceof byte[] bytes ? describeBytes(bytes) : value.toString())
                .collect(Collectors.joining(", ", "(", ")"));
    }

    private static String describeBytes(byte[] bytes) {
        boolean printable = IntStream.range(0, bytes.length).allMatch(i -> bytes[i] >= ' ' && bytes[i] < 0x7F);
        return printable
                ? '"' + new String(bytes, UTF_8) + '"'
                : "0x" + HexFormat.of().formatHex(bytes);
    }
}
