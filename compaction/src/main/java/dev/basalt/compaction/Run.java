package dev.basalt.compaction;

import dev.basalt.core.EntryCursor;
import dev.basalt.core.EntrySource;
import dev.basalt.core.Keys;
import dev.basalt.core.Lookup;
import dev.basalt.core.RangeSet;
import dev.basalt.core.SortedFile;
import dev.basalt.model.KeyRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Slices of files, in key order and not overlapping, that read as one source. Immutable. */
public final class Run implements EntrySource {
    public static final Run EMPTY = new Run(List.of());

    private final List<Slice> slices;
    // What a get needs of each slice, without a chain of objects to follow.
    private final byte[][] starts;
    private final byte[] @Nullable [] ends;
    private final SortedFile[] contents;
    private final RangeSet rangeDeletes;

    /** Takes the slices in any order. */
    public Run(List<Slice> unsorted) {
        slices = unsorted.stream()
                .sorted((a, b) -> Keys.compare(a.bounds().start(), b.bounds().start()))
                .toList();
        starts = new byte[slices.size()][];
        ends = new byte[slices.size()][];
        contents = new SortedFile[slices.size()];
        List<KeyRange> deleted = new ArrayList<>();
        for (int i = 0; i < starts.length; i++) {
            Slice slice = slices.get(i);
            if (i > 0 && slices.get(i - 1).bounds().overlaps(slice.bounds())) {
                throw new IllegalArgumentException(slice.file().path() + " overlaps its neighbour in a run");
            }
            starts[i] = slice.bounds().start();
            ends[i] = slice.bounds().end();
            contents[i] = slice.file().contents();
            deleted.addAll(slice.rangeDeletes().ranges());
        }
        rangeDeletes = RangeSet.of(deleted);
    }

    /** As few runs as can hold slices of which the later wins where two overlap, newest first. */
    public static List<Run> layered(List<Slice> oldestFirst) {
        List<List<Slice>> layers = new ArrayList<>();
        for (Slice slice : oldestFirst) {
            int layer = layers.size();
            while (layer > 0
                    && layers.get(layer - 1).stream()
                            .noneMatch(other -> other.bounds().overlaps(slice.bounds()))) {
                layer--;
            }
            if (layer == layers.size()) {
                layers.add(new ArrayList<>());
            }
            layers.get(layer).add(slice);
        }
        return layers.reversed().stream().map(Run::new).toList();
    }

    public List<Slice> slices() {
        return slices;
    }

    public boolean isEmpty() {
        return starts.length == 0;
    }

    public long rowBytes() {
        return slices.stream().mapToLong(Slice::rowBytes).sum();
    }

    public long entries() {
        return slices.stream().mapToLong(Slice::entries).sum();
    }

    /** The slices whose bounds meet {@code range}, unclipped. */
    public List<Slice> overlapping(KeyRange range) {
        if (range.isEmpty()) {
            return List.of();
        }
        int from = lastStartingBy(range.start());
        if (from < 0 || hasEndedBy(from, range.start())) {
            from++;
        }
        byte[] end = range.end();
        int to = end == null ? starts.length : lastStartingBy(end) + 1;
        if (end != null && to > from && Arrays.equals(starts[to - 1], end)) {
            to--;
        }
        return slices.subList(from, to);
    }

    /** The part of this run that lies in {@code range}. */
    public Run within(KeyRange range) {
        return new Run(overlapping(range).stream()
                .<Slice>mapMulti((slice, out) -> {
                    Slice part = slice.within(range);
                    if (part != null) {
                        out.accept(part);
                    }
                })
                .toList());
    }

    /** The part of this run that lies outside {@code range}. */
    public Run without(KeyRange range) {
        return new Run(RangeSet.of(List.of(range)).complement().ranges().stream()
                .flatMap(side -> within(side).slices.stream())
                .toList());
    }

    public Run with(List<Slice> more) {
        return new Run(Stream.concat(slices.stream(), more.stream()).toList());
    }

    @Override
    public boolean find(Lookup lookup) {
        int index = lastStartingBy(lookup.key());
        return index >= 0 && !hasEndedBy(index, lookup.key()) && contents[index].find(lookup);
    }

    @Override
    public EntryCursor cursor(KeyRange range, boolean reverse) {
        return new RunCursor(
                overlapping(range),
                reverse,
                slice -> slice.file().contents().cursor(slice.bounds().intersect(range), reverse));
    }

    /** All of the run, forwards, with every checksum checked afresh. */
    EntryCursor checkedCursor() {
        return new RunCursor(slices, false, slice -> slice.file().checkedCursor(slice.bounds()));
    }

    @Override
    public RangeSet rangeDeletes() {
        return rangeDeletes;
    }

    private boolean hasEndedBy(int index, byte[] key) {
        byte[] end = ends[index];
        return end != null && Keys.compare(end, key) <= 0;
    }

    private int lastStartingBy(byte[] key) {
        int low = 0;
        int high = starts.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (Keys.compare(starts[middle], key) <= 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low - 1;
    }
}
