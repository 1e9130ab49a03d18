package dev.basalt.sql.translate;

import com.google.common.base.Suppliers;
import dev.basalt.model.ColumnType;
import dev.basalt.query.expr.Casts;
import dev.basalt.query.expr.Expr;
import dev.basalt.query.expr.Logic;
import dev.basalt.query.plan.Plan;
import dev.basalt.query.plan.Plan.JoinKind;
import dev.basalt.sql.compile.Subquery;
import dev.basalt.sql.expr.ExprTranslator;
import dev.basalt.sql.model.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Joins two relations that have no field numbers in common. */
final class HashJoin {
    private final Relation probe;
    private final Relation build;
    private final List<Expr> probeKeys = new ArrayList<>();
    private final List<Expr> buildKeys = new ArrayList<>();
    private final List<Boolean> nullsMatch = new ArrayList<>();

    private HashJoin(Relation probe, Relation build) {
        this.probe = probe;
        this.build = build;
    }

    /** Holds the smaller side in memory. Not for semi or anti joins. */
    static Relation either(JoinKind kind, Relation left, Relation right, List<RexNode> conditions) {
        if (right.step.rows().getAsDouble() <= left.step.rows().getAsDouble()) {
            return of(kind, left, right, conditions);
        }
        JoinKind mirrored = kind == JoinKind.LEFT ? JoinKind.RIGHT : kind == JoinKind.RIGHT ? JoinKind.LEFT : kind;
        return of(mirrored, right, left, conditions);
    }

    /** The probe's columns stay where they are. */
    static Relation of(JoinKind kind, Relation probe, Relation build, List<RexNode> conditions) {
        return new HashJoin(probe, build).join(kind, conditions);
    }

    /** The two sides of an equality between the relations, the first one's first; null for any other condition. */
    static @Nullable List<RexNode> key(RexNode condition, Relation first, Relation second) {
        if (!(condition instanceof RexCall call)
                || !(call.isA(SqlKind.EQUALS) || call.isA(SqlKind.IS_NOT_DISTINCT_FROM))
                || Subquery.isIn(call)
                || !RexUtil.isDeterministic(call)) {
            return null;
        }
        for (List<RexNode> sides :
                List.of(call.getOperands(), call.getOperands().reversed())) {
            if (isOver(sides.get(0), first) && isOver(sides.get(1), second)) {
                return sides.stream().map(ExprTranslator::compared).toList();
            }
        }
        return null;
    }

    private static boolean isOver(RexNode node, Relation relation) {
        ImmutableBitSet fields = Translator.fieldsOf(List.of(node));
        return !fields.isEmpty() && relation.has(fields);
    }

    private Relation join(JoinKind kind, List<RexNode> conditions) {
        Translator translator = probe.translator;
        List<RexNode> bound = conditions.stream().map(translator::bind).toList();
        List<RexNode> others = new ArrayList<>();
        for (RexNode condition : bound) {
            List<RexNode> sides = key(condition, probe, build);
            if (sides == null) {
                others.add(withoutSubqueries(condition));
            } else {
                addKey(probe.expr(sides.get(0)), build.expr(sides.get(1)), !condition.isA(SqlKind.EQUALS));
            }
        }
        List<Integer> probeColumns = probe.columnsFor(probeKeys);
        List<Integer> buildColumns = build.columnsFor(buildKeys);
        List<Plan.JoinKey> keys = IntStream.range(0, nullsMatch.size())
                .mapToObj(i -> new Plan.JoinKey(probeColumns.get(i), buildColumns.get(i), nullsMatch.get(i)))
                .toList();
        Step left = probe.step;
        Step right = build.step;
        Step pairs = left.then(new Plan.Join(JoinKind.INNER, left.plan(), right.plan(), keys, null), null);
        Relation both = new Relation(translator, pairs, 0).adopt(probe, 0, 0).adopt(build, 0, probe.width());
        Expr residual = others.isEmpty() ? null : Logic.and(both.exprs(others));
        Step joined = new Step(
                new Plan.Join(kind, left.plan(), right.plan(), keys, residual),
                Suppliers.memoize(() -> rows(kind, left, right, !keys.isEmpty()))::get,
                () -> (keys.isEmpty() ? "Loop" : "Hash") + " join, "
                        + kind.name().toLowerCase(Locale.ROOT)
                        + (bound.isEmpty() ? "" : ", on " + both.text(bound, " AND ")),
                List.of(left, right));
        Lookups lookups = kind == JoinKind.INNER || kind == JoinKind.RIGHT || kind == JoinKind.SEMI
                ? Lookups.of(probe, build, keys)
                : null;
        if (lookups != null) {
            joined = lookups.join(joined, (fetched, held) -> new Plan.Join(kind, fetched, held, keys, residual));
        }
        if (kind == JoinKind.SEMI || kind == JoinKind.ANTI) {
            return new Relation(translator, joined, 0).adopt(probe, 0, 0);
        }
        return new Relation(translator, joined, 0).adopt(both, 0, 0);
    }

    private void addKey(Expr left, Expr right, boolean matchesNulls) {
        ColumnType common = Casts.common(left.type(), right.type());
        boolean alike = left.type().isStoredLike(right.type());
        probeKeys.add(alike ? left : Casts.cast(left, common));
        buildKeys.add(alike ? right : Casts.cast(right, common));
        nullsMatch.add(matchesNulls);
    }

    /** Works out each subquery beforehand, on the side whose columns it reads. */
    private RexNode withoutSubqueries(RexNode condition) {
        return condition.accept(new RexShuttle() {
            @Override
            public RexNode visitCall(RexCall call) {
                if (!(call.getOperator() instanceof Subquery)) {
                    return super.visitCall(call);
                }
                ImmutableBitSet fields = Translator.fieldsOf(List.of(call));
                Relation side = probe.has(fields) ? probe : build;
                if (!side.has(fields)) {
                    throw probe.translator.bindings.error(
                            call.getParserPosition(),
                            SqlState.NOT_SUPPORTED,
                            "a subquery in an outer join's condition may read the columns of only one side");
                }
                side.skipFields(Math.max(probe.fieldCount(), build.fieldCount()));
                int column = side.columnsFor(List.of(side.expr(call))).getFirst();
                return side.field(column, "subquery", call.getType());
            }
        });
    }

    private static double rows(JoinKind kind, Step probe, Step build, boolean keyed) {
        double left = probe.rows().getAsDouble();
        return switch (kind) {
            case SEMI, ANTI -> left / 2;
            default ->
                keyed
                        ? Math.max(left, build.rows().getAsDouble())
                        : left * build.rows().getAsDouble();
        };
    }
}
