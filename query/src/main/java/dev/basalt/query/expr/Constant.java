package dev.basalt.query.expr;

import dev.basalt.model.ColumnType;
import dev.basalt.model.DataException;
import dev.basalt.model.LimitException;
import dev.basalt.model.SchemaException;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The same value for every row. It is null, or of its type's Java class. */
public record Constant(ColumnType type, @Nullable Object value) implements Expr {
    /** A constant of the narrowest type that holds a Java value exactly. */
    public static Constant of(Object value) {
        return switch (value) {
            case Boolean _ -> new Constant(ColumnType.BOOLEAN, value);
            case Integer _, Short _, Byte _ -> new Constant(ColumnType.INT, ((Number) value).intValue());
            case Long _ -> new Constant(ColumnType.LONG, value);
            case Float _ -> new Constant(ColumnType.FLOAT, value);
            case Double _ -> new Constant(ColumnType.DOUBLE, value);
            case BigDecimal number -> decimal(DecimalMath.bounded(number));
            case BigInteger number -> of(new BigDecimal(number));
            case String _, UUID _ -> new Constant(ColumnType.TEXT, value.toString());
            case byte[] _ -> new Constant(ColumnType.BYTES, value);
            case LocalDate _ -> new Constant(ColumnType.DATE, value);
            case LocalDateTime time ->
                new Constant(isWholeMicros(time) ? ColumnType.TIMESTAMP : ColumnType.TIMESTAMP_NANOS, value);
            case Instant time ->
                new Constant(isWholeMicros(time) ? ColumnType.INSTANT : ColumnType.INSTANT_NANOS, value);
            case OffsetDateTime time -> of(time.toInstant());
            case ZonedDateTime time -> of(time.toInstant());
            default ->
                throw new SchemaException(
                        "no SQL type holds a " + value.getClass().getSimpleName());
        };
    }

    private static boolean isWholeMicros(Temporal time) {
        return time.get(ChronoField.NANO_OF_SECOND) % 1000 == 0;
    }

    private static Constant decimal(BigDecimal number) {
        return new Constant(Types.decimal(Math.max(number.precision(), number.scale()), number.scale()), number);
    }

    /** The value of an expression that reads no column. One that fails is left to fail if a row ever needs it. */
    public static Expr fold(Expr expr) {
        try {
            return expr instanceof Constant ? expr : new Constant(expr.type(), expr.value());
        } catch (DataException | LimitException _) {
            return expr;
        }
    }

    static boolean isNull(Expr expr) {
        return expr instanceof Constant constant && constant.value == null;
    }

    @Override
    public Evaluator evaluator() {
        ColumnVector vector = new ColumnVector(type);
        if (value == null) {
            if (!type.isStoredAsLong()) {
                vector.useDictionary(new ByteStrings());
            }
            return batch -> {
                Nulls.fill(vector.nulls(), batch.size());
                return vector;
            };
        } else if (type.isStoredAsLong()) {
            Arrays.fill(vector.longs(), Types.toLong(type, value));
        } else {
            byte[] bytes = Types.toBytes(type, value);
            ByteStrings dictionary = new ByteStrings();
            dictionary.add(bytes, 0, bytes.length);
            vector.useDictionary(dictionary);
        }
        return _ -> vector;
    }
}
