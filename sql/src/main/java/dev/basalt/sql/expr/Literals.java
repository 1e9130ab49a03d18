package dev.basalt.sql.expr;

import static java.util.Objects.requireNonNull;

import dev.basalt.model.ColumnType;
import dev.basalt.query.expr.Casts;
import dev.basalt.query.expr.Constant;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.UUID;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.NlsString;
import org.apache.calcite.util.TimestampString;
import org.apache.calcite.util.TimestampWithTimeZoneString;

/** Calcite's literals as constants. */
final class Literals {
    private Literals() {}

    static Constant of(RexLiteral literal) {
        RelDataType type = literal.getType();
        if (literal.isNull()) {
            return new Constant(SqlTypes.isScalar(type) ? SqlTypes.toColumn(type) : ColumnType.TEXT, null);
        }
        return switch (requireNonNull(literal.getValueAs(Comparable.class))) {
            case BigDecimal number -> number(number, type);
            case Double number -> (Constant) Casts.cast(Constant.of(number), SqlTypes.toColumn(type));
            case Boolean truth -> Constant.of(truth);
            case NlsString text -> Constant.of(text.getValue());
            case ByteString bytes -> Constant.of(bytes.getBytes());
            case UUID id -> Constant.of(id);
            case Enum<?> symbol -> Constant.of(symbol.name());
            case DateString date -> time(date, type);
            case TimestampString time -> time(time, type);
            case TimestampWithTimeZoneString time ->
                Constant.of(LocalDateTime.parse(
                                time.getLocalTimestampString().toString().replace(' ', 'T'))
                        .atZone(time.getTimeZone().toZoneId()));
            default ->
                throw SqlTypes.unsupported("the type " + type.getSqlTypeName().getSpaceName());
        };
    }

    private static Constant number(BigDecimal number, RelDataType type) {
        if (SqlTypeUtil.isInterval(type)) {
            return Constant.of(
                    type.getSqlTypeName().isYearMonth()
                            ? number
                            : number.movePointLeft(3).stripTrailingZeros());
        }
        Constant exact = Constant.of(number);
        boolean asTyped =
                !SqlTypeUtil.isDecimal(type) && Casts.cast(exact, SqlTypes.toColumn(type)) instanceof Constant;
        return asTyped ? (Constant) Casts.cast(exact, SqlTypes.toColumn(type)) : exact;
    }

    private static Constant time(Object spelled, RelDataType type) {
        ColumnType family = SqlTypes.toColumn(type);
        return new Constant(
                family, Casts.cast(Constant.of(spelled.toString()), family).value());
    }
}
