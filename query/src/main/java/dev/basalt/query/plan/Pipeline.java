package dev.basalt.query.plan;

import dev.basalt.scan.BatchCursor;
import java.util.List;
import java.util.function.UnaryOperator;

/** An operator's rows, in splits that several threads may read at once. Rows that have an order are one split. */
interface Pipeline {
    int splitCount();

    /** A reader for one thread. */
    Reader reader();

    /** False if rows come from code that only the caller's thread may run. */
    default boolean allowsHelpers() {
        return true;
    }

    /** Keeps what is costly to make, from split to split. */
    interface Reader {
        /** The last split's cursor is not used again. */
        BatchCursor split(int index, List<Hint> hints);
    }

    /** One split, which is read once and pays no heed to hints. */
    static Pipeline of(BatchCursor rows) {
        return new Pipeline() {
            @Override
            public int splitCount() {
                return 1;
            }

            @Override
            public Reader reader() {
                return (_, _) -> rows;
            }

            @Override
            public boolean allowsHelpers() {
                return false;
            }
        };
    }

    /** The same splits, read through something that each thread makes for itself. */
    default Pipeline through(UnaryOperator<Reader> stage) {
        Pipeline input = this;
        return new Pipeline() {
            @Override
            public int splitCount() {
                return input.splitCount();
            }

            @Override
            public Reader reader() {
                return stage.apply(input.reader());
            }

            @Override
            public boolean allowsHelpers() {
                return input.allowsHelpers();
            }
        };
    }
}
