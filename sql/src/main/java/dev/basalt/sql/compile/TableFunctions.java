package dev.basalt.sql.compile;

import dev.basalt.model.ColumnType;
import dev.basalt.sql.expr.SqlTypes;
import java.util.Arrays;
import java.util.Collections;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlTableFunction;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.apache.calcite.sql.type.SqlTypeFamily;

/** The functions that FROM takes. */
public final class TableFunctions {
    public static final SqlOperator SERIES = new Series();

    private TableFunctions() {}

    private static final class Series extends SqlFunction implements SqlTableFunction {
        Series() {
            super(
                    "GENERATE_SERIES",
                    SqlKind.OTHER_FUNCTION,
                    ReturnTypes.CURSOR,
                    (_, _, types) -> Arrays.fill(types, SqlTypes.toSql(ColumnType.LONG, true)),
                    OperandTypes.family(Collections.nCopies(3, SqlTypeFamily.INTEGER), operand -> operand == 2),
                    SqlFunctionCategory.USER_DEFINED_TABLE_FUNCTION);
        }

        @Override
        public SqlReturnTypeInference getRowTypeInference() {
            return binding -> binding.getTypeFactory()
                    .builder()
                    .add("generate_series", SqlTypes.toSql(ColumnType.LONG, false))
                    .build();
        }
    }
}
