package dev.basalt.columnar;

import dev.basalt.core.filter.Predicate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/** A predicate made ready for the vectors of one stripe, for one thread. */
interface VectorFilter {
    /** Which rows pass, as far as statistics can tell. As a filter, NONE and ALL say the same of every vector. */
    enum Verdict implements VectorFilter {
        NONE,
        SOME,
        ALL;

        @Override
        public Verdict judge(int vector) {
            return this;
        }

        @Override
        public void narrow(int vector, long[] selection) {
            if (this == NONE) {
                Arrays.fill(selection, 0);
            }
        }
    }

    /** Reads statistics, and no values. */
    Verdict judge(int vector);

    /** Takes the rows that fail out of {@code selection}. */
    void narrow(int vector, long[] selection);

    /** Touches no chunk. Whatever the footer's statistics settle for the whole stripe is folded away. */
    static VectorFilter of(Predicate predicate, IntFunction<ScanColumn> columnById) {
        return switch (predicate) {
            case Predicate.And and -> Junction.of(and.parts(), Verdict.NONE, Verdict.ALL, columnById);
            case Predicate.Or or -> Junction.of(or.parts(), Verdict.ALL, Verdict.NONE, columnById);
            case Predicate.IsNull test -> NullTest.of(columnById.apply(test.columnId()), test.wanted());
            case Predicate.LongIn in -> ValueFilter.of(columnById.apply(in.columnId()), in);
            case Predicate.BytesIn in -> ValueFilter.of(columnById.apply(in.columnId()), in);
        };
    }

    /** AND, where one part's NONE is decisive and ALL is neutral; or OR, where it is the other way round. */
    record Junction(List<VectorFilter> parts, Verdict decisive, Verdict neutral) implements VectorFilter {
        static VectorFilter of(
                List<Predicate> predicates, Verdict decisive, Verdict neutral, IntFunction<ScanColumn> columnById) {
            List<VectorFilter> parts = new ArrayList<>();
            for (Predicate predicate : predicates) {
                VectorFilter part = VectorFilter.of(predicate, columnById);
                if (part == decisive) {
                    return decisive;
                } else if (part != neutral) {
                    parts.add(part);
                }
            }
            return parts.isEmpty()
                    ? neutral
                    : parts.size() == 1 ? parts.getFirst() : new Junction(parts, decisive, neutral);
        }

        @Override
        public Verdict judge(int vector) {
            Verdict verdict = neutral;
            for (VectorFilter part : parts) {
                Verdict next = part.judge(vector);
                if (next == decisive) {
                    return decisive;
                } else if (next == Verdict.SOME) {
                    verdict = next;
                }
            }
            return verdict;
        }

        @Override
        public void narrow(int vector, long[] selection) {
            if (decisive == Verdict.NONE) {
                for (int i = 0; i < parts.size() && !Bitmaps.isEmpty(selection); i++) {
                    parts.get(i).narrow(vector, selection);
                }
                return;
            }
            long[] failing = selection.clone();
            for (int i = 0; i < parts.size() && !Bitmaps.isEmpty(failing); i++) {
                long[] passing = failing.clone();
                parts.get(i).narrow(vector, passing);
                Bitmaps.remove(failing, passing);
            }
            Bitmaps.remove(selection, failing);
        }
    }

    /** Passes the nulls if {@code wanted}, and otherwise the rest. */
    record NullTest(ScanColumn column, boolean wanted) implements VectorFilter {
        static VectorFilter of(ScanColumn column, boolean wanted) {
            NullTest test = new NullTest(column, wanted);
            Verdict verdict = test.judge(column.zone());
            return verdict == Verdict.SOME ? test : verdict;
        }

        private Verdict judge(Zone zone) {
            if (zone.nulls() > 0 && !zone.isAllNull()) {
                return Verdict.SOME;
            }
            return zone.isAllNull() == wanted ? Verdict.ALL : Verdict.NONE;
        }

        @Override
        public Verdict judge(int vector) {
            return judge(column.chunk().zone(vector));
        }

        @Override
        public void narrow(int vector, long[] selection) {
            if (wanted) {
                Bitmaps.retain(selection, column.nulls(vector));
            } else {
                Bitmaps.remove(selection, column.nulls(vector));
            }
        }
    }
}
