package dev.basalt.sql.compile;

import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Limits;
import dev.basalt.sql.expr.JsonFields;
import dev.basalt.sql.expr.JsonFields.Use;
import dev.basalt.sql.expr.SqlTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.prepare.RelOptTableImpl;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

/**
 * Makes the fields of JSON documents that a query reads into further columns of its tables, so that a scan can filter
 * on them and need not fetch the documents. Reading a field never fails, so it may be done early.
 */
final class FieldPushdown {
    /**
     * An operator that may have gained columns.
     *
     * @param places where each of its own fields now is
     * @param fields where the JSON fields of those are, as far as it can give them
     */
    private record Widened(RelNode rel, List<Integer> places, Map<Use, Integer> fields) {
        RexNode rewrite(RexNode node) {
            return node.accept(new RexShuttle() {
                @Override
                public RexNode visitInputRef(RexInputRef ref) {
                    return new RexInputRef(places.get(ref.getIndex()), ref.getType());
                }

                @Override
                public RexNode visitCall(RexCall call) {
                    Use use = JsonFields.fieldOf(call);
                    Integer place = use == null ? null : fields.get(use);
                    return place == null ? super.visitCall(call) : RexInputRef.of(place, rel.getRowType());
                }
            });
        }

        Widened beneath(RelNode parent) {
            return new Widened(parent, places, fields);
        }
    }

    private FieldPushdown() {}

    static RelNode apply(RelNode rel) {
        if (!readsFields(rel)) {
            return rel;
        }
        Widened widened = widen(rel, Set.of());
        List<RexInputRef> own = widened.places.stream()
                .map(place -> RexInputRef.of(place, widened.rel.getRowType()))
                .toList();
        return own.size() == widened.rel.getRowType().getFieldCount()
                ? widened.rel
                : LogicalProject.create(
                        widened.rel, List.of(), own, rel.getRowType().getFieldNames(), Set.of());
    }

    private static boolean readsFields(RelNode rel) {
        return !usesIn(rel).isEmpty() || rel.getInputs().stream().anyMatch(FieldPushdown::readsFields);
    }

    private static Set<Use> usesIn(RelNode rel) {
        Set<Use> uses = new LinkedHashSet<>();
        rel.accept(new RexShuttle() {
            @Override
            public RexNode visitCall(RexCall call) {
                Use use = JsonFields.fieldOf(call);
                if (use != null) {
                    uses.add(use);
                }
                return super.visitCall(call);
            }
        });
        return uses;
    }

    /** {@code wanted} is what the operators above would read from this one's columns. */
    private static Widened widen(RelNode rel, Set<Use> wanted) {
        Set<Use> uses = usesIn(rel);
        return switch (rel) {
            case TableScan scan -> scan(scan, wanted);
            case Filter filter -> {
                uses.addAll(wanted);
                Widened input = widen(filter.getInput(), uses);
                yield input.beneath(filter.copy(filter.getTraitSet(), input.rel, input.rewrite(filter.getCondition())));
            }
            case Project project -> project(project, uses, wanted);
            case LogicalJoin join -> {
                uses.addAll(wanted);
                yield join(join, uses);
            }
            default -> {
                List<RelNode> inputs =
                        rel.getInputs().stream().map(FieldPushdown::apply).toList();
                yield new Widened(
                        inputs.equals(rel.getInputs()) ? rel : rel.copy(rel.getTraitSet(), inputs),
                        unmoved(rel),
                        Map.of());
            }
        };
    }

    private static List<Integer> unmoved(RelNode rel) {
        return IntStream.range(0, rel.getRowType().getFieldCount()).boxed().toList();
    }

    private static Widened scan(TableScan scan, Set<Use> wanted) {
        CatalogTable table = CatalogTable.of(scan);
        List<Column> columns = new ArrayList<>(table.columns());
        Map<Use, Integer> fields = new HashMap<>();
        for (Use use : wanted) {
            Column document = columns.get(use.column());
            String name = use.field().in(document.name());
            if (Set.of(ColumnType.BYTES, ColumnType.TEXT, ColumnType.JSON).contains(document.type())
                    && name.length() <= Limits.NAME_CHARACTERS
                    && columns.stream().noneMatch(column -> column.name().equals(name))) {
                fields.put(use, columns.size());
                columns.add(new Column(document.id(), name, use.field().type(), true));
            }
        }
        CatalogTable wider = new CatalogTable(table.name(), columns);
        RelOptTable described = RelOptTableImpl.create(
                null, wider.getRowType(SqlTypes.FACTORY), scan.getTable().getQualifiedName(), wider, _ -> null);
        return new Widened(LogicalTableScan.create(scan.getCluster(), described, List.of()), unmoved(scan), fields);
    }

    private static Widened project(Project project, Set<Use> uses, Set<Use> wanted) {
        Map<Use, Use> passed = new LinkedHashMap<>();
        for (Use use : wanted) {
            if (project.getProjects().get(use.column()) instanceof RexInputRef ref) {
                passed.put(use, new Use(ref.getIndex(), use.field()));
            }
        }
        uses.addAll(passed.values());
        Widened input = widen(project.getInput(), uses);
        List<RexNode> outputs = new ArrayList<>(
                project.getProjects().stream().map(input::rewrite).toList());
        List<String> names = new ArrayList<>(project.getRowType().getFieldNames());
        Map<Use, Integer> fields = new HashMap<>();
        passed.forEach((use, below) -> {
            Integer place = input.fields.get(below);
            if (place != null) {
                fields.put(use, outputs.size());
                outputs.add(RexInputRef.of(place, input.rel.getRowType()));
                names.add(input.rel.getRowType().getFieldNames().get(place));
            }
        });
        return new Widened(
                LogicalProject.create(input.rel, List.of(), outputs, names, project.getVariablesSet()),
                unmoved(project),
                fields);
    }

    private static Widened join(LogicalJoin join, Set<Use> uses) {
        List<RelNode> inputs = new ArrayList<>();
        List<Integer> places = new ArrayList<>();
        Map<Use, Integer> fields = new HashMap<>();
        for (RelNode side : join.getInputs()) {
            int start = places.size();
            int offset = inputs.isEmpty() ? 0 : inputs.getFirst().getRowType().getFieldCount();
            Widened input = widen(
                    side,
                    uses.stream()
                            .filter(use -> use.column() >= start
                                    && use.column() < start + side.getRowType().getFieldCount())
                            .map(use -> new Use(use.column() - start, use.field()))
                            .collect(Collectors.toCollection(LinkedHashSet::new)));
            inputs.add(input.rel);
            input.places.forEach(place -> places.add(place + offset));
            input.fields.forEach(
                    (use, place) -> fields.put(new Use(use.column() + start, use.field()), place + offset));
        }
        Function<RexNode, RelNode> on = condition -> join.copy(
                join.getTraitSet(), condition, inputs.getFirst(), inputs.getLast(), join.getJoinType(), false);
        Widened pairs = new Widened(on.apply(SqlTypes.REX_BUILDER.makeLiteral(true)), places, fields);
        return pairs.beneath(on.apply(pairs.rewrite(join.getCondition())));
    }
}
