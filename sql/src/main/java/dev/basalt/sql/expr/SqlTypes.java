package dev.basalt.sql.expr;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.model.ColumnType;
import dev.basalt.model.ColumnType.Kind;
import dev.basalt.model.Limits;
import dev.basalt.model.SchemaException;
import dev.basalt.query.expr.Expr;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.model.StatementException;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Column types as Calcite knows them. Calcite's types only serve validation: an {@link Expr} has its own. */
public final class SqlTypes {
    public static final JavaTypeFactory FACTORY = new JavaTypeFactoryImpl(new TypeSystem()) {
        @Override
        public Charset getDefaultCharset() {
            return UTF_8;
        }
    };

    /** Unlike Calcite's own, it never folds a cast into a literal where that could change the value. */
    public static final RexBuilder REX_BUILDER = new RexBuilder(FACTORY) {
        @Override
        public RexNode makeCast(
                SqlParserPos position,
                RelDataType type,
                RexNode operand,
                boolean matchNullability,
                boolean safe,
                RexLiteral format) {
            boolean harmless = operand instanceof RexLiteral literal
                    && (literal.isNull()
                            || SqlTypeUtil.equalSansNullability(type, literal.getType())
                            || (SqlTypeUtil.isCharacter(type) && SqlTypeUtil.isCharacter(literal.getType()))
                            || (SqlTypeUtil.isIntType(type) && SqlTypeUtil.isIntType(literal.getType())));
            return harmless
                    ? super.makeCast(position, type, operand, matchNullability, safe, format)
                    : makeAbstractCast(position, type, operand, safe, format);
        }
    };

    /** Calcite has no decimal of free scale, so one with this scale and all the digits stands for it. */
    private static final int FREE_SCALE = 19;

    private static final int MICROS = ColumnType.TIMESTAMP.scale();
    private static final int NANOS = ColumnType.TIMESTAMP_NANOS.scale();
    private static final Map<String, ColumnType> OTHER_NAMES = Map.ofEntries(
            Map.entry("BOOL", ColumnType.BOOLEAN),
            Map.entry("INT2", ColumnType.INT),
            Map.entry("INT4", ColumnType.INT),
            Map.entry("INT8", ColumnType.LONG),
            Map.entry("LONG", ColumnType.LONG),
            Map.entry("FLOAT4", ColumnType.FLOAT),
            Map.entry("FLOAT8", ColumnType.DOUBLE),
            Map.entry("TEXT", ColumnType.TEXT),
            Map.entry("STRING", ColumnType.TEXT),
            Map.entry("BYTEA", ColumnType.BYTES),
            Map.entry("BYTES", ColumnType.BYTES),
            Map.entry("BLOB", ColumnType.BYTES),
            Map.entry("JSON", ColumnType.JSON),
            Map.entry("JSONB", ColumnType.JSON),
            Map.entry("DATETIME", ColumnType.TIMESTAMP),
            Map.entry("TIMESTAMPTZ", ColumnType.INSTANT));

    private SqlTypes() {}

    public static RelDataType toSql(ColumnType type, boolean nullable) {
        RelDataType plain = switch (type.kind()) {
            case BOOLEAN -> FACTORY.createSqlType(SqlTypeName.BOOLEAN);
            case INT -> FACTORY.createSqlType(SqlTypeName.INTEGER);
            case LONG -> FACTORY.createSqlType(SqlTypeName.BIGINT);
            case FLOAT -> FACTORY.createSqlType(SqlTypeName.REAL);
            case DOUBLE -> FACTORY.createSqlType(SqlTypeName.DOUBLE);
            case DECIMAL ->
                type.precision() == 0
                        ? FACTORY.createSqlType(SqlTypeName.DECIMAL, Limits.DECIMAL_DIGITS, FREE_SCALE)
                        : FACTORY.createSqlType(SqlTypeName.DECIMAL, type.precision(), type.scale());
            case TEXT, JSON -> FACTORY.createSqlType(SqlTypeName.VARCHAR);
            case BYTES -> FACTORY.createSqlType(SqlTypeName.VARBINARY);
            case DATE -> FACTORY.createSqlType(SqlTypeName.DATE);
            case TIMESTAMP -> FACTORY.createSqlType(SqlTypeName.TIMESTAMP, type.scale());
            case INSTANT -> FACTORY.createSqlType(SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE, type.scale());
        };
        return FACTORY.createTypeWithNullability(plain, nullable);
    }

    /** For where there is no {@link Expr} to ask. An interval is a decimal, and a bare null is text. */
    public static ColumnType toColumn(RelDataType type) {
        if (SqlTypeUtil.isInterval(type)) {
            return ColumnType.DECIMAL;
        }
        boolean free = type.getPrecision() == Limits.DECIMAL_DIGITS && type.getScale() == FREE_SCALE;
        return toColumn(
                type.getSqlTypeName(), free ? -1 : type.getPrecision(), Math.min(type.getScale(), type.getPrecision()));
    }

    /** A type as it is written in CAST or CREATE TABLE. */
    public static ColumnType toColumn(SqlDataTypeSpec written) {
        if (written.getTypeNameSpec() instanceof SqlBasicTypeNameSpec basic) {
            SqlTypeName name = SqlTypeName.valueOf(basic.getTypeName().getSimple());
            if (name == SqlTypeName.DECIMAL && basic.getPrecision() == 0) {
                throw new SchemaException("a decimal needs at least one digit");
            }
            return toColumn(name, basic.getPrecision(), basic.getScale());
        }
        ColumnType named = OTHER_NAMES.get(written.getTypeName().toString().toUpperCase(Locale.ROOT));
        if (named == null) {
            throw unsupported("the type " + written.getTypeName());
        }
        return named;
    }

    /** One of the names for a type that Calcite's parser does not know, such as TEXT. */
    public static @Nullable RelDataType named(String name) {
        ColumnType type = OTHER_NAMES.get(name.toUpperCase(Locale.ROOT));
        return type == null ? null : toSql(type, false);
    }

    /** Whether a vector can hold the values of a type. */
    static boolean isScalar(RelDataType type) {
        return SqlTypeUtil.isInterval(type) || find(type.getSqlTypeName(), -1, 0) != null;
    }

    private static ColumnType toColumn(SqlTypeName name, int precision, int scale) {
        ColumnType type = find(name, precision, scale);
        if (type == null) {
            throw unsupported("the type " + name.getSpaceName());
        }
        return type;
    }

    private static @Nullable ColumnType find(SqlTypeName name, int precision, int scale) {
        int places = precision <= MICROS ? MICROS : Math.max(precision, NANOS);
        return switch (name) {
            case BOOLEAN -> ColumnType.BOOLEAN;
            case TINYINT, SMALLINT, INTEGER -> ColumnType.INT;
            case BIGINT -> ColumnType.LONG;
            case REAL -> ColumnType.FLOAT;
            case FLOAT, DOUBLE -> ColumnType.DOUBLE;
            case DECIMAL ->
                precision < 0
                        ? ColumnType.DECIMAL
                        : ColumnType.decimal(precision, scale == RelDataType.SCALE_NOT_SPECIFIED ? 0 : scale);
            case CHAR, VARCHAR, UUID, NULL -> ColumnType.TEXT;
            case BINARY, VARBINARY -> ColumnType.BYTES;
            case DATE -> ColumnType.DATE;
            case TIMESTAMP -> new ColumnType(Kind.TIMESTAMP, 0, places);
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE, TIMESTAMP_TZ -> new ColumnType(Kind.INSTANT, 0, places);
            default -> null;
        };
    }

    static StatementException unsupported(String what) {
        return new StatementException(SqlState.NOT_SUPPORTED, what + " is not supported");
    }
}
