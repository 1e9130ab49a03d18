package dev.basalt.sql.compile;

import static java.util.Objects.requireNonNull;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.AND;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.EQUALS;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.GREATER_THAN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.GREATER_THAN_OR_EQUAL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.LESS_THAN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.LESS_THAN_OR_EQUAL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.NOT_EQUALS;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.OR;

import dev.basalt.sql.model.SqlState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/** Readies a syntax tree for validation: names its columns, and makes it shallow enough to recurse over. */
final class Normalizer extends SqlShuttle {
    private static final int MAX_DEPTH = 256;
    private static final int MAX_CUBE_COLUMNS = 8;
    private static final int LONGEST_UNBALANCED = 8;
    private static final int LONGEST_NAME = 100;

    private final QueryText text;
    private int depth;

    private Normalizer(QueryText text) {
        this.text = text;
    }

    static SqlNode normalize(SqlNode query, QueryText text) {
        return requireNonNull(query.accept(new Normalizer(text)));
    }

    @Override
    public @Nullable SqlNode visit(SqlCall call) {
        if (++depth > MAX_DEPTH) {
            throw text.error(
                    call.getParserPosition(), SqlState.LIMIT, "expressions may nest only " + MAX_DEPTH + " deep");
        }
        SqlCall ready = switch (call.getKind()) {
            case AND, OR, UNION -> balanced(call);
            case OVER -> withoutFilter(call);
            case JOIN -> beneathCommas((SqlJoin) call);
            case FILTER -> filteringItsOrder(call);
            case EQUALS, NOT_EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
                call.operand(0) instanceof SqlCall left
                                && left.getKind() == SqlKind.ROW
                                && call.operand(1) instanceof SqlCall right
                                && right.getKind() == SqlKind.ROW
                                && left.operandCount() == right.operandCount()
                        ? byColumns(call, left.getOperandList(), right.getOperandList())
                        : call;
            default -> call;
        };
        if (call instanceof SqlSelect select) {
            nameColumns(select.getSelectList());
        } else if (call.getKind() == SqlKind.OVER
                && ready.operand(0) instanceof SqlCall function
                && function.getOperandList().stream().anyMatch(SqlNodeList.class::isInstance)) {
            throw text.error(
                    call.getParserPosition(),
                    SqlState.NOT_SUPPORTED,
                    "an aggregate with OVER cannot have an order of its own");
        } else if (call.getKind() == SqlKind.CUBE && call.operandCount() > MAX_CUBE_COLUMNS) {
            throw text.error(
                    call.getParserPosition(), SqlState.LIMIT, "CUBE takes at most " + MAX_CUBE_COLUMNS + " columns");
        }
        SqlNode result = super.visit(ready);
        depth--;
        return result;
    }

    /** A column with no name takes its own text as one. */
    private void nameColumns(SqlNodeList items) {
        Set<String> taken = new HashSet<>();
        for (int i = 0; i < items.size(); i++) {
            SqlNode item = items.get(i);
            if (item.getKind() != SqlKind.AS && !(item instanceof SqlIdentifier)) {
                SqlParserPos position = item.getParserPosition();
                String name = text.excerpt(position).replaceAll("\\s+", " ");
                if (name.isEmpty() || name.length() > LONGEST_NAME || !taken.add(name)) {
                    name = "column" + (i + 1);
                }
                items.set(i, SqlStdOperatorTable.AS.createCall(position, item, new SqlIdentifier(name, position)));
            }
        }
    }

    /** The parser makes a chain of one operator as deep as it is long. */
    @SuppressWarnings("ReferenceEquality") // UNION and UNION ALL are told apart by identity.
    private static SqlCall balanced(SqlCall chain) {
        List<SqlNode> operands = new ArrayList<>();
        SqlNode rest = chain;
        while (rest instanceof SqlBasicCall link
                && link.getOperator() == chain.getOperator()
                && link.operandCount() == 2) {
            operands.add(link.operand(1));
            rest = link.operand(0);
        }
        operands.add(rest);
        return operands.size() <= LONGEST_UNBALANCED ? chain : (SqlCall) tree(chain.getOperator(), operands.reversed());
    }

    /** Leans to the right, so that {@link #balanced} finds nothing more to do. */
    private static SqlNode tree(SqlOperator operator, List<SqlNode> operands) {
        if (operands.size() == 1) {
            return operands.getFirst();
        }
        int half = operands.size() / 2;
        return operator.createCall(
                operands.getFirst().getParserPosition(),
                tree(operator, operands.subList(0, half)),
                tree(operator, operands.subList(half, operands.size())));
    }

    /** A comma binds less tightly than JOIN. The parser makes them equal, which matters only to these joins. */
    private static SqlJoin beneathCommas(SqlJoin join) {
        if (!join.getJoinType().generatesNullsOnLeft()
                && !join.isNatural()
                && join.getConditionType() != JoinConditionType.USING) {
            return join;
        }
        for (SqlJoin above = join; above.getLeft() instanceof SqlJoin below; above = below) {
            if (below.getJoinType() == JoinType.COMMA) {
                above.setLeft(below.getRight());
                below.setRight(join);
                return below;
            }
        }
        return join;
    }

    /** A comparison of rows. An order begins with a plain bound on the first column, which can narrow a scan. */
    private static SqlCall byColumns(SqlCall comparison, List<SqlNode> left, List<SqlNode> right) {
        SqlParserPos position = comparison.getParserPosition();
        SqlCall result = comparison.getOperator().createCall(position, left.getLast(), right.getLast());
        for (int i = left.size() - 2; i >= 0; i--) {
            SqlNode[] pair = {left.get(i), right.get(i)};
            result = switch (comparison.getKind()) {
                case EQUALS -> AND.createCall(position, EQUALS.createCall(position, pair), result);
                case NOT_EQUALS -> OR.createCall(position, NOT_EQUALS.createCall(position, pair), result);
                default -> {
                    boolean less = comparison.getKind() == SqlKind.LESS_THAN
                            || comparison.getKind() == SqlKind.LESS_THAN_OR_EQUAL;
                    yield AND.createCall(
                            position,
                            (less ? LESS_THAN_OR_EQUAL : GREATER_THAN_OR_EQUAL).createCall(position, pair),
                            OR.createCall(
                                    position, (less ? LESS_THAN : GREATER_THAN).createCall(position, pair), result));
                }
            };
        }
        return result;
    }

    /** Calcite takes no FILTER before OVER. Aggregates ignore nulls, so a null does the same. */
    private static SqlCall withoutFilter(SqlCall over) {
        if (!(over.operand(0) instanceof SqlCall filter
                && filter.getKind() == SqlKind.FILTER
                && filter.operand(0) instanceof SqlBasicCall aggregate
                && aggregate.operandCount() > 0)) {
            return over;
        }
        SqlParserPos position = filter.getParserPosition();
        SqlNode value = aggregate.operand(0);
        aggregate.setOperand(
                0,
                onlyWhere(
                        filter,
                        value instanceof SqlIdentifier name && name.isStar()
                                ? SqlLiteral.createBoolean(true, position)
                                : value));
        over.setOperand(0, aggregate);
        return over;
    }

    /** Nor can it find the type of a percentile_disc that has a FILTER. */
    private static SqlCall filteringItsOrder(SqlCall filter) {
        if (!(filter.operand(0) instanceof SqlCall within
                && within.getKind() == SqlKind.WITHIN_GROUP
                && ((SqlCall) within.operand(0)).getOperator().getName().equalsIgnoreCase("PERCENTILE_DISC"))) {
            return filter;
        }
        SqlNodeList order = within.operand(1);
        order.set(0, onlyWhere(filter, order.getFirst()));
        return within;
    }

    private static SqlNode onlyWhere(SqlCall filter, SqlNode value) {
        if (!WindowCalls.withoutDirection(value).equals(value)) {
            SqlCall direction = (SqlCall) value;
            direction.setOperand(0, onlyWhere(filter, direction.operand(0)));
            return direction;
        }
        return SqlCase.createSwitched(
                filter.getParserPosition(), null, SqlNodeList.of(filter.operand(1)), SqlNodeList.of(value), null);
    }
}
