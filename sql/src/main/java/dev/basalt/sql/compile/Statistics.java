package dev.basalt.sql.compile;

import dev.basalt.model.ColumnType;
import dev.basalt.sql.expr.SqlTypes;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlBasicAggFunction;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlOperandTypeChecker;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Optionality;

/** The aggregates that Calcite lacks, or gives the type of their argument. */
final class Statistics {
    private static final RelDataType DOUBLE = SqlTypes.toSql(ColumnType.DOUBLE, true);

    private Statistics() {}

    static List<SqlOperator> operators() {
        List<SqlOperator> all = new ArrayList<>();
        SqlReturnTypeInference real = ReturnTypes.explicit(DOUBLE);
        SqlReturnTypeInference count = ReturnTypes.BIGINT;
        add(all, real, OperandTypes.NUMERIC, "VAR_POP VAR_SAMP VARIANCE STDDEV STDDEV_POP STDDEV_SAMP");
        add(all, real, OperandTypes.NUMERIC_NUMERIC, "COVAR_POP COVAR_SAMP CORR REGR_SLOPE REGR_INTERCEPT REGR_R2");
        add(all, real, OperandTypes.NUMERIC_NUMERIC, "REGR_AVGX REGR_AVGY REGR_SXX REGR_SYY REGR_SXY");
        add(all, count, OperandTypes.NUMERIC_NUMERIC, "REGR_COUNT");
        add(all, count, OperandTypes.BOOLEAN, "COUNTIF COUNT_IF");
        add(all, ReturnTypes.ARG0_FORCE_NULLABLE, OperandTypes.ANY_ANY, "ARG_MIN ARG_MAX MIN_BY MAX_BY");
        add(all, ReturnTypes.ARG0_FORCE_NULLABLE, OperandTypes.ANY, "MODE");
        add(
                all,
                call -> SqlTypeUtil.isNumeric(call.getOperandType(0))
                        ? DOUBLE
                        : ReturnTypes.ARG0_FORCE_NULLABLE.inferReturnType(call),
                OperandTypes.ANY,
                "MEDIAN");
        all.add(SqlBasicAggFunction.create(SqlKind.PERCENTILE_CONT, real, OperandTypes.NUMERIC)
                .withGroupOrder(Optionality.MANDATORY));
        return all;
    }

    private static void add(
            List<SqlOperator> all, SqlReturnTypeInference type, SqlOperandTypeChecker operands, String names) {
        for (String name : names.split(" ", -1)) {
            all.add(SqlBasicAggFunction.create(name, SqlKind.OTHER_FUNCTION, type, operands));
        }
    }
}
