package dev.basalt.sql.rows;

import dev.basalt.query.plan.Plan;
import java.util.Iterator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns each row into any number of rows. */
public final class Expansion extends Operator {
    private final Function<@Nullable Object[], Iterator<@Nullable Object[]>> function;

    public Expansion(
            Workspace workspace, Plan input, Function<@Nullable Object[], Iterator<@Nullable Object[]>> function) {
        super(workspace, input);
        this.function = function;
    }

    @Override
    @Nullable
    Iterator<@Nullable Object[]> more() {
        var row = input.next();
        return row == null ? null : function.apply(row);
    }
}
