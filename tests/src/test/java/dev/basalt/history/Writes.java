package dev.basalt.history;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.basalt.Batch;
import dev.basalt.history.ModelTable.Entry;
import dev.basalt.history.ModelTable.Span;
import dev.basalt.history.ModelTable.Write;
import dev.basalt.model.Column;
import dev.basalt.model.Row;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Makes random writes to the table that {@code at} reads, and tells {@code model} of each.
 *
 * @param clockMillis what a time to live counts from, which in a transaction is later than the instant that it reads at
 */
record Writes(Reads at, long clockMillis, Consumer<Write> model) {
    void any() {
        int pick = at.random().nextInt(100);
        if (pick < 84) {
            make(blind(), null);
        } else if (pick < 92) {
            compareAndSet(at.place());
        } else {
            update(at.place());
        }
    }

    void make(Write write, Batch batch) {
        at.handle().write(write, clockMillis, batch);
        if (write.range() == null || !write.range().isEmpty()) {
            model.accept(write);
        }
    }

    /** A write that reads nothing. */
    Write blind() {
        int pick = at.random().nextInt(200);
        if (pick < 2) {
            Span span = at.span(24);
            return new Write(at.table(), span.from(), span.to(), null, span.range());
        }
        int place = at.place();
        if (pick < 32) {
            return new Write(at.table(), place, place + 1, null, null);
        }
        return put(
                place,
                pick < 52
                        ? clockMillis + 1 + at.random().nextInt(1 << at.random().nextInt(14))
                        : ModelTable.NEVER);
    }

    Write put(int place, long expiresAt) {
        ModelTable table = at.table();
        RandomValues values = new RandomValues(at.random());
        Map<Integer, Object> cells = new HashMap<>();
        for (Column column : table.schema.columns()) {
            int inKey = table.schema.key().indexOf(column);
            cells.put(
                    column.id(),
                    inKey < 0 ? values.cell(column) : table.keys.get(place).get(inKey));
        }
        return new Write(table, place, place + 1, new Entry(cells, expiresAt), null);
    }

    /** Both kinds of update keep the key's expiry. */
    private Write replacing(int place, Entry old, boolean mayDelete) {
        return mayDelete && at.random().nextInt(5) == 0
                ? new Write(at.table(), place, place + 1, null, null)
                : put(place, old == null ? ModelTable.NEVER : old.expiresAt());
    }

    private void compareAndSet(int place) {
        ModelTable table = at.table();
        Entry old = at.read(place);
        Row expected = table.row(
                old == null || at.random().nextBoolean()
                        ? at.random().nextBoolean()
                                ? null
                                : put(place, ModelTable.NEVER).entry()
                        : old);
        boolean matches = Objects.equals(ModelTable.comparable(expected), ModelTable.comparable(table.row(old)));
        if (matches) {
            // The model takes 1.0 and 1.00 for one value, and compare-and-set does not.
            expected = at.handle().get(table.keys.get(place));
        }
        Write write = replacing(place, old, expected != null);
        assertEquals(matches, at.handle().compareAndSet(table.keys.get(place), expected, table.row(write.entry())));
        if (matches) {
            model.accept(write);
        }
    }

    private void update(int place) {
        Entry old = at.read(place);
        Write write = replacing(place, old, true);
        at.handle().update(at.table().keys.get(place), row -> {
            at.check(place, row);
            return at.table().row(write.entry());
        });
        if (old != null || write.entry() != null) {
            model.accept(write);
        }
    }
}
