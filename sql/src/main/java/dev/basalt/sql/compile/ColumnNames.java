package dev.basalt.sql.compile;

import static java.util.Objects.requireNonNull;

import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlPrefixOperator;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.util.SqlVisitor;
import org.apache.calcite.sql.validate.SqlQualified;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/** Adjusts the names in an expression where Calcite would read them otherwise than PostgreSQL. */
final class ColumnNames {
    /**
     * Marks a column of an outer query, which is a constant to this one's groups. Calcite's check that every column is
     * grouped does not know that, so it is not shown the operand.
     */
    static final SqlOperator OUTER =
            new SqlPrefixOperator("OUTER", SqlKind.OTHER, 100, ReturnTypes.ARG0, null, OperandTypes.ANY) {
                @Override
                public <R> void acceptCall(
                        SqlVisitor<R> visitor,
                        SqlCall call,
                        boolean onlyExpressions,
                        SqlBasicVisitor.ArgHandler<R> handler) {
                    if (!visitor.getClass().getSimpleName().equals("AggChecker")) {
                        super.acceptCall(visitor, call, onlyExpressions, handler);
                    }
                }

                @Override
                public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
                    return validator.deriveType(scope, call.operand(0));
                }
            };

    private ColumnNames() {}

    /** Replaces the names of columns in an expression, outside its subqueries and windows. */
    static SqlNode replace(
            SqlNode node, SqlValidatorScope scope, BiFunction<SqlIdentifier, SqlQualified, SqlNode> replacement) {
        return replace(node, false, name -> {
            try {
                SqlQualified column = scope.fullyQualify(name);
                return column.namespace == null ? name : replacement.apply(name, column);
            } catch (CalciteContextException _) {
                return name;
            }
        });
    }

    /** Replaces every name in an expression, outside its subqueries. */
    static SqlNode replace(SqlNode node, boolean inWindows, Function<SqlIdentifier, SqlNode> replacement) {
        return requireNonNull(node.accept(new SqlShuttle() {
            @Override
            public @Nullable SqlNode visit(SqlCall call) {
                if (call.getKind() == SqlKind.AS) {
                    call.setOperand(0, call.operand(0).accept(this));
                } else if (call instanceof SqlWindow window) {
                    window.getPartitionList().accept(this);
                    window.getOrderList().accept(this);
                } else if (call.getKind() == SqlKind.OVER) {
                    call.getOperandList().stream()
                            .filter(operand -> inWindows && operand instanceof SqlCall)
                            .forEach(operand -> operand.accept(this));
                } else if (call instanceof SqlBasicCall && !call.isA(SqlKind.QUERY)) {
                    // In place, because the validator knows nodes by identity.
                    for (int i = 0; i < call.operandCount(); i++) {
                        SqlNode operand = call.operand(i);
                        if (operand != null) {
                            call.setOperand(i, operand.accept(this));
                        }
                    }
                } else if (call instanceof SqlCase choice) {
                    choice.getWhenOperands().accept(this);
                    choice.getThenOperands().accept(this);
                    SqlNode otherwise = choice.getElseOperand();
                    choice.setOperand(3, otherwise == null ? null : otherwise.accept(this));
                }
                return call;
            }

            @Override
            public SqlNode visit(SqlNodeList list) {
                for (int i = 0; i < list.size(); i++) {
                    list.set(i, list.get(i).accept(this));
                }
                return list;
            }

            @Override
            public SqlNode visit(SqlIdentifier name) {
                return name.isStar() ? name : replacement.apply(name);
            }
        }));
    }
}
