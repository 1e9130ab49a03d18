package dev.basalt.columnar;

import dev.basalt.core.RangeSet;
import dev.basalt.core.filter.LongRanges;
import dev.basalt.core.filter.Predicate;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Passes the rows whose value in one column is in a set. Statistics settle what they can, and a {@link ValueMatcher} the rest. */
final class ValueFilter implements VectorFilter {
    /**
     * The set, in the terms of a {@link Zone}'s bounds.
     *
     * @param possible a row outside these fails
     * @param certain a row inside these passes
     */
    private record Bounds(LongRanges possible, LongRanges certain) {
        static Bounds of(RangeSet strings, byte[] prefix) {
            return new Bounds(StringHeads.possible(strings, prefix), StringHeads.certain(strings, prefix));
        }

        boolean passesEveryValue(Zone zone) {
            return certain.encloses(zone.min(), zone.max());
        }

        Verdict judge(Zone zone) {
            if (zone.isAllNull() || !possible.overlaps(zone.min(), zone.max())) {
                return Verdict.NONE;
            }
            return zone.nulls() == 0 && passesEveryValue(zone) ? Verdict.ALL : Verdict.SOME;
        }
    }

    private final ScanColumn column;
    /** Both need the chunk, so they are made when the first vector that is not masked asks for them. */
    private final Supplier<Bounds> boundsMaker;

    private final Supplier<ValueMatcher> matcherMaker;
    private @Nullable Bounds bounds;
    private @Nullable ValueMatcher matcher;

    /** The vector last judged, and what its statistics showed. */
    private int judged = -1;

    private Verdict verdict = Verdict.SOME;
    private boolean hasNulls;
    private boolean valuesPass;

    private ValueFilter(ScanColumn column, Supplier<Bounds> boundsMaker, Supplier<ValueMatcher> matcherMaker) {
        this.column = column;
        this.boundsMaker = boundsMaker;
        this.matcherMaker = matcherMaker;
    }

    static VectorFilter of(ScanColumn column, Predicate.LongIn in) {
        Bounds bounds = new Bounds(in.values(), in.values());
        return new ValueFilter(column, () -> bounds, () -> ValueMatcher.of(column, in)).unlessSettledBy(bounds);
    }

    static VectorFilter of(ScanColumn column, Predicate.BytesIn in) {
        return new ValueFilter(
                        column,
                        () -> Bounds.of(in.values(), column.chunk().prefix()),
                        () -> ValueMatcher.of(column, in))
                .unlessSettledBy(Bounds.of(in.values(), new byte[0]));
    }

    private VectorFilter unlessSettledBy(Bounds footerBounds) {
        Verdict verdict = footerBounds.judge(column.zone());
        return verdict == Verdict.SOME ? this : verdict;
    }

    private Bounds bounds() {
        if (bounds == null) {
            bounds = boundsMaker.get();
        }
        return bounds;
    }

    @Override
    public Verdict judge(int vector) {
        if (vector != judged) {
            Zone zone = column.chunk().zone(vector);
            verdict = bounds().judge(zone);
            hasNulls = zone.nulls() > 0;
            valuesPass = verdict == Verdict.ALL || (hasNulls && bounds().passesEveryValue(zone));
            judged = vector;
        }
        return verdict;
    }

    @Override
    public void narrow(int vector, long[] selection) {
        if (judge(vector) == Verdict.NONE) {
            Arrays.fill(selection, 0);
            return;
        }
        if (hasNulls) {
            Bitmaps.remove(selection, column.nulls(vector));
        }
        if (!valuesPass) {
            if (matcher == null) {
                matcher = matcherMaker.get();
            }
            matcher.narrow(vector, selection);
        }
    }
}
