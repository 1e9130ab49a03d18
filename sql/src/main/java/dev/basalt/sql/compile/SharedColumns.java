package dev.basalt.sql.compile;

import static java.util.Objects.requireNonNull;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.AND;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.AS;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.COALESCE;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.EQUALS;
import static org.apache.calcite.util.Static.RESOURCE;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlMoniker;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * Spells out USING and NATURAL before a SELECT is validated: the join gets an ON, and each mention of a shared column
 * becomes the expression for it. Calcite itself knows such a column in only some clauses.
 */
final class SharedColumns {
    private static final int NATURAL = 1;
    private static final int CONDITION_TYPE = 4;
    private static final int CONDITION = 5;

    /** A column of a FROM clause. Each use needs a node of its own. */
    private record Output(String name, boolean shared, Function<SqlParserPos, SqlNode> value) {}

    private final SqlValidatorImpl validator;
    private final Map<SqlSelect, List<Output>> outputs = new HashMap<>();

    SharedColumns(SqlValidatorImpl validator) {
        this.validator = validator;
    }

    void spellOut(SqlSelect select) {
        SelectScope scope = requireNonNull(validator.getRawSelectScope(select));
        SqlNode from = select.getFrom();
        // An ordinal in GROUP BY counts the columns of a star, which Calcite has not expanded by then.
        boolean groupsStar =
                select.getGroup() != null && select.getSelectList().stream().anyMatch(SharedColumns::isStar);
        if (from != null && (groupsStar || sharesColumns(from))) {
            List<SqlMoniker> aliases = new ArrayList<>();
            scope.findAliases(aliases);
            outputs.put(
                    select,
                    columns(from, aliases.iterator(), scope.getChildren().iterator()));
        }
        if (outputs.isEmpty()) {
            return;
        }
        UnaryOperator<SqlNode> resolved = node -> ColumnNames.replace(node, true, name -> resolve(name, scope));
        List<SqlNode> items = new ArrayList<>();
        for (SqlNode item : select.getSelectList()) {
            SqlParserPos at = item.getParserPosition();
            if (isStar(item) && outputs.containsKey(select)) {
                outputs.get(select).forEach(column -> items.add(named(column.value.apply(at), column.name)));
            } else {
                SqlNode value = resolved.apply(item);
                items.add(
                        item instanceof SqlIdentifier name && !value.equals(item)
                                ? named(value, name.getSimple())
                                : value);
            }
        }
        select.setSelectList(new SqlNodeList(items, select.getSelectList().getParserPosition()));
        Optional.ofNullable(select.getWhere()).map(resolved).ifPresent(select::setWhere);
        Optional.ofNullable(select.getHaving()).map(resolved).ifPresent(select::setHaving);
        Optional.ofNullable(select.getQualify()).map(resolved).ifPresent(select::setQualify);
        Optional.ofNullable(select.getGroup()).map(resolved).ifPresent(keys -> select.setGroupBy((SqlNodeList) keys));
        select.getWindowList().replaceAll(resolved::apply);
        SqlNodeList order = select.getOrderList();
        for (int i = 0; order != null && i < order.size(); i++) {
            boolean aliased = WindowCalls.withoutDirection(order.get(i)) instanceof SqlIdentifier name
                    && name.isSimple()
                    && items.stream().anyMatch(item -> matches(SqlValidatorUtil.alias(item, 0), name.getSimple()));
            order.set(i, aliased ? order.get(i) : resolved.apply(order.get(i)));
        }
    }

    private static boolean isStar(SqlNode item) {
        return item instanceof SqlIdentifier name && name.isStar() && name.names.size() == 1;
    }

    private static SqlNode named(SqlNode value, String name) {
        return AS.createCall(value.getParserPosition(), value, new SqlIdentifier(name, value.getParserPosition()));
    }

    private static boolean sharesColumns(SqlNode from) {
        return from instanceof SqlJoin join
                && (join.isNatural()
                        || join.getConditionType() == JoinConditionType.USING
                        || sharesColumns(join.getLeft())
                        || sharesColumns(join.getRight()));
    }

    private boolean matches(String declared, String name) {
        return validator.getCatalogReader().nameMatcher().matches(declared, name);
    }

    private List<Output> called(String name, List<Output> columns) {
        return columns.stream().filter(column -> matches(column.name, name)).toList();
    }

    /** The shared column that a name means, in the innermost query that has the name; otherwise the name. */
    private SqlNode resolve(SqlIdentifier name, @Nullable SelectScope scope) {
        if (scope == null || !name.isSimple()) {
            return name;
        }
        boolean own = scope.getChildren().stream()
                .flatMap(table -> table.getRowType().getFieldNames().stream())
                .anyMatch(column -> matches(column, name.getSimple()));
        return own
                ? resolve(name, outputs.getOrDefault(scope.getNode(), List.of()))
                : resolve(name, SqlValidatorUtil.getEnclosingSelectScope(scope.getParent()));
    }

    private SqlNode resolve(SqlIdentifier name, List<Output> columns) {
        List<Output> found = name.isSimple() ? called(name.getSimple(), columns) : List.of();
        return found.size() == 1 && found.getFirst().shared
                ? found.getFirst().value.apply(name.getParserPosition())
                : name;
    }

    /** The iterators give the tables from left to right. */
    private List<Output> columns(SqlNode from, Iterator<SqlMoniker> aliases, Iterator<SqlValidatorNamespace> tables) {
        if (!(from instanceof SqlJoin join)) {
            String alias = aliases.next().getFullyQualifiedNames().getLast();
            return tables.next().getRowType().getFieldNames().stream()
                    .map(name -> new Output(name, false, at -> new SqlIdentifier(List.of(alias, name), at)))
                    .toList();
        }
        List<Output> left = columns(join.getLeft(), aliases, tables);
        List<Output> right = columns(join.getRight(), aliases, tables);
        List<Output> all = new ArrayList<>(left);
        all.addAll(right);
        SqlNode condition = join.getCondition();
        if (join.getConditionType() == JoinConditionType.USING) {
            return merged(join, requireNonNull((SqlNodeList) condition), left, right, all);
        } else if (join.isNatural() && condition == null) {
            return merged(
                    join,
                    left.stream()
                            .filter(column -> !called(column.name, right).isEmpty())
                            .<SqlNode>map(column -> new SqlIdentifier(column.name, join.getParserPosition()))
                            .toList(),
                    left,
                    right,
                    all);
        } else if (condition != null) {
            join.setOperand(CONDITION, ColumnNames.replace(condition, false, name -> resolve(name, all)));
        }
        return all;
    }

    /** Gives the join its ON, and returns the shared columns followed by the rest. */
    private List<Output> merged(
            SqlJoin join, List<SqlNode> names, List<Output> left, List<Output> right, List<Output> rest) {
        List<Output> columns = new ArrayList<>();
        SqlNode condition = SqlLiteral.createBoolean(true, join.getParserPosition());
        for (SqlNode name : names) {
            Output first = only((SqlIdentifier) name, left);
            Output second = only((SqlIdentifier) name, right);
            SqlParserPos position = name.getParserPosition();
            SqlNode equal = EQUALS.createCall(position, first.value.apply(position), second.value.apply(position));
            condition = columns.isEmpty() ? equal : AND.createCall(position, condition, equal);
            columns.add(new Output(
                    first.name,
                    true,
                    switch (join.getJoinType()) {
                        case FULL -> at -> COALESCE.createCall(at, first.value.apply(at), second.value.apply(at));
                        case RIGHT -> second.value;
                        default -> first.value;
                    }));
            rest.removeAll(List.of(first, second));
        }
        join.setOperand(NATURAL, SqlLiteral.createBoolean(false, join.getParserPosition()));
        join.setOperand(CONDITION_TYPE, JoinConditionType.ON.symbol(join.getParserPosition()));
        join.setOperand(CONDITION, condition);
        columns.addAll(rest);
        return columns;
    }

    private Output only(SqlIdentifier name, List<Output> side) {
        List<Output> found = called(name.names.getLast(), side);
        if (found.size() != 1) {
            throw validator.newValidationError(
                    name,
                    found.isEmpty()
                            ? RESOURCE.columnNotFound(name.toString())
                            : RESOURCE.columnAmbiguous(name.toString()));
        }
        return found.getFirst();
    }
}
