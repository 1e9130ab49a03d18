package dev.basalt.sql.statement;

import dev.basalt.model.ColumnType;
import dev.basalt.query.plan.Execution;
import dev.basalt.query.plan.Plan;
import dev.basalt.query.plan.Profile;
import dev.basalt.scan.BatchCursor;
import dev.basalt.sql.model.ResultColumn;
import dev.basalt.sql.rows.Workspace;
import dev.basalt.sql.translate.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A statement's plan, a line for each operator with its inputs indented beneath it. */
public record Explain(Command.Planned statement, boolean analyze) implements Command {
    @Override
    public Map<Integer, ColumnType> parameterTypes() {
        return statement.parameterTypes();
    }

    @Override
    public List<ResultColumn> columns() {
        return List.of(new ResultColumn("plan", ColumnType.TEXT, false));
    }

    /** The lines, as rows. To analyze, it runs the query in {@code profiled}. */
    public Plan lines(Run run, Execution profiled, List<? extends @Nullable Object> parameters) {
        List<String> lines = new ArrayList<>();
        if (analyze) {
            long start = System.nanoTime();
            profiled.startProfiling();
            Workspace plain = run.workspace();
            Workspace workspace = new Workspace(profiled, plain.execution(), plain.cancellation());
            List<Step> plans = statement.plans(new Run(run.tables(), workspace), parameters);
            BatchCursor rows = profiled.open(plans.getFirst().plan());
            long count = 0;
            for (var batch = rows.next(); batch != null; batch = rows.next()) {
                count += batch.size();
            }
            double millis = (System.nanoTime() - start) / 1e6;
            plans.forEach(plan -> describe(plan, "", profiled::profile, lines));
            lines.add(String.format(Locale.ROOT, "%d %s in %.3f ms", count, count == 1 ? "row" : "rows", millis));
        } else {
            statement
                    .plans(new Run(run.tables(), null), parameters)
                    .forEach(plan -> describe(plan, "", _ -> Optional.empty(), lines));
        }
        return new Plan.Rows(
                List.of(ColumnType.TEXT),
                () -> lines.stream()
                        .<@Nullable Object[]>map(line -> new Object[] {line})
                        .iterator());
    }

    private static void describe(
            Step step, String indent, Function<Plan, Optional<Profile>> profiles, List<String> lines) {
        Supplier<String> label = step.label();
        if (label != null) {
            lines.add(indent
                    + label.get()
                    + profiles.apply(step.plan()).map(Explain::figures).orElse(""));
        }
        step.inputs().forEach(input -> describe(input, label == null ? indent : indent + "  ", profiles, lines));
    }

    private static String figures(Profile profile) {
        return " [rows " + profile.rows()
                + profile.scanStats()
                        .map(scan -> ", stripes read " + scan.stripesRead() + ", stripes skipped "
                                + scan.stripesSkipped() + ", bytes read " + scan.bytesRead())
                        .orElse("")
                + "]";
    }
}
