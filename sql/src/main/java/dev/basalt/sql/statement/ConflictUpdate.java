package dev.basalt.sql.statement;

import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.query.plan.Plan;
import dev.basalt.sql.compile.CatalogTable;
import dev.basalt.sql.compile.CompiledQuery;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.parse.Syntax;
import dev.basalt.sql.parse.Token;
import dev.basalt.sql.rows.RowReader;
import dev.basalt.sql.rows.RowValues;
import dev.basalt.sql.table.StoredTable;
import dev.basalt.sql.translate.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.jspecify.annotations.Nullable;

/** ON CONFLICT DO UPDATE, as a projection of the stored row joined to the {@code excluded} one. */
final class ConflictUpdate {
    private final Assignments assignments;
    private final CompiledQuery query;
    private final Project projection;
    /** For each field of one side of the join, its place in the schema. */
    private final List<Integer> places;

    private final List<ColumnType> pairTypes = new ArrayList<>();

    ConflictUpdate(Names names, StoredTable table, Syntax.Target target, Syntax.OnConflict conflict) {
        assignments = new Assignments(names, table, conflict.assignments());
        Token first = conflict.assignments().getFirst().column();
        if (assignments.changesKey) {
            throw names.error(first, SqlState.NOT_SUPPORTED, "ON CONFLICT DO UPDATE cannot change the key");
        }
        QueryBuilder select = new QueryBuilder(first);
        conflict.assignments().forEach(each -> select.output(qualified(each.value(), table, target.alias())));
        select.output(
                conflict.where().isEmpty()
                        ? first.standIns("TRUE")
                        : qualified(conflict.where(), table, target.alias()));
        query = names.compile(select.from(target)
                .add(",")
                .add(List.of(target.table()))
                .add("AS excluded")
                .build());
        if (!(query.written() instanceof Project project && project.getInput() instanceof Join join)
                || project.containsOver()) {
            throw names.error(first, SqlState.INVALID, "SET cannot hold an aggregate or a window function");
        }
        projection = project;
        List<Column> columns = CatalogTable.of((TableScan) join.getLeft()).columns();
        places = columns.stream().map(table.schema().columns()::indexOf).toList();
        Collections.nCopies(2, columns).forEach(side -> side.forEach(column -> pairTypes.add(column.type())));
    }

    /** Makes bare column names mean the stored row's. Those from a subquery onwards are left as they are. */
    private static List<Token> qualified(List<Token> expression, StoredTable table, Token alias) {
        List<Token> out = new ArrayList<>();
        boolean nested = false;
        for (int i = 0; i < expression.size(); i++) {
            Token token = expression.get(i);
            Token before = expression.get(Math.max(0, i - 1));
            Token after = expression.get(Math.min(i + 1, expression.size() - 1));
            nested |= token.is("SELECT");
            boolean other = before.is(".")
                    || before.is("::")
                    || before.is("AS")
                    || before.kind() == Token.Kind.NUMBER
                    || (i > 0 && before.isPlainString())
                    || after.is(".")
                    || after.is("(")
                    || after.is("FROM")
                    || after.isPlainString();
            if (!nested
                    && !other
                    && token.isName()
                    && !token.is("END")
                    && Names.findColumn(table.schema(), token).isPresent()) {
                out.addAll(token.standIns(alias.text() + "."));
            }
            out.add(token);
        }
        return out;
    }

    Map<Integer, ColumnType> parameterTypes() {
        return assignments.parameterTypes(query);
    }

    /** The row that takes the stored one's place, or null to leave that alone. */
    @Nullable
    Object @Nullable [] merge(
            Run run,
            List<? extends @Nullable Object> parameters,
            @Nullable Object[] stored,
            @Nullable Object[] excluded) {
        var pair = RowValues.concat(RowValues.pick(stored, places), RowValues.pick(excluded, places));
        Step input = Step.of(pairTypes, Collections.singletonList(pair), "Conflict");
        Plan plan = run.translator(query, parameters)
                .projectIfLast(projection, input)
                .plan();
        try (RowReader reader = run.workspace().read(Assign.columns(plan, assignments.columns))) {
            var values = reader.next();
            return values == null ? null : assignments.applied(stored, values);
        }
    }
}
