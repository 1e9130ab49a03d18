package dev.basalt.sql.expr;

import dev.basalt.model.ColumnType;
import dev.basalt.model.Limits;
import dev.basalt.query.group.Measure;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** The limits of Basalt's types, and the types of its aggregates, for Calcite's validator. */
final class TypeSystem extends RelDataTypeSystemImpl {
    /** Calcite holds an interval literal in milliseconds, and would drop any further digits without a word. */
    private static final int INTERVAL_PLACES = 3;

    private static final int INTERVAL_DIGITS = 9;

    private static boolean isTimestamp(SqlTypeName name) {
        return name.getFamily() == SqlTypeFamily.TIMESTAMP;
    }

    @Override
    public int getMaxPrecision(SqlTypeName name) {
        if (name == SqlTypeName.DECIMAL) {
            return Limits.DECIMAL_DIGITS;
        }
        return isTimestamp(name) ? ColumnType.TIMESTAMP_NANOS.scale() : super.getMaxPrecision(name);
    }

    @Override
    public int getDefaultPrecision(SqlTypeName name) {
        if (SqlTypeName.INTERVAL_TYPES.contains(name)) {
            return INTERVAL_DIGITS;
        }
        return isTimestamp(name) ? ColumnType.TIMESTAMP.scale() : super.getDefaultPrecision(name);
    }

    @Override
    public int getMaxScale(SqlTypeName name) {
        if (name == SqlTypeName.DECIMAL) {
            return Limits.DECIMAL_DIGITS;
        }
        return SqlTypeName.INTERVAL_TYPES.contains(name) ? INTERVAL_PLACES : super.getMaxScale(name);
    }

    @Override
    public int getDefaultScale(SqlTypeName name) {
        return SqlTypeName.INTERVAL_TYPES.contains(name) ? INTERVAL_PLACES : super.getDefaultScale(name);
    }

    /** Otherwise the shorter of two literals is padded with spaces. */
    @Override
    public boolean shouldConvertRaggedUnionTypesToVarying() {
        return true;
    }

    @Override
    public RelDataType deriveSumType(RelDataTypeFactory factory, RelDataType argument) {
        return measure(Measure.Kind.SUM, argument);
    }

    @Override
    public RelDataType deriveAvgAggType(RelDataTypeFactory factory, RelDataType argument) {
        return measure(Measure.Kind.AVG, argument);
    }

    @Override
    public RelDataType deriveCovarType(RelDataTypeFactory factory, RelDataType first, RelDataType second) {
        return SqlTypes.toSql(ColumnType.DOUBLE, true);
    }

    private static RelDataType measure(Measure.Kind kind, RelDataType argument) {
        if (!SqlTypeUtil.isNumeric(argument)) {
            return argument;
        }
        ColumnType type = new Measure(kind, 0, false).type(List.of(SqlTypes.toColumn(argument)));
        return SqlTypes.toSql(type, argument.isNullable());
    }
}
