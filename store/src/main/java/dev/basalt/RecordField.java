package dev.basalt;

import dev.basalt.model.ColumnType;
import dev.basalt.model.Limits;
import dev.basalt.model.SchemaException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One field of a record: the column that it asks for, and how its values differ from that column's. */
final class RecordField {
    private static final Map<Class<?>, ColumnType> TYPES = Map.ofEntries(
            Map.entry(Boolean.class, ColumnType.BOOLEAN),
            Map.entry(Byte.class, ColumnType.INT),
            Map.entry(Short.class, ColumnType.INT),
            Map.entry(Integer.class, ColumnType.INT),
            Map.entry(Long.class, ColumnType.LONG),
            Map.entry(Float.class, ColumnType.FLOAT),
            Map.entry(Double.class, ColumnType.DOUBLE),
            Map.entry(BigDecimal.class, ColumnType.DECIMAL),
            Map.entry(BigInteger.class, ColumnType.decimal(Limits.DECIMAL_DIGITS, 0)),
            Map.entry(Character.class, ColumnType.TEXT),
            Map.entry(String.class, ColumnType.TEXT),
            Map.entry(UUID.class, ColumnType.TEXT),
            Map.entry(byte[].class, ColumnType.BYTES),
            Map.entry(LocalDate.class, ColumnType.DATE),
            Map.entry(LocalDateTime.class, ColumnType.TIMESTAMP_NANOS),
            Map.entry(Instant.class, ColumnType.INSTANT_NANOS));

    final String name;
    final ColumnType type;
    final boolean isKey;
    final boolean isNullable;
    private final String fullName;
    private final Class<?> boxed;
    private final Type declared;
    private final MethodHandle getter;
    private final @Nullable JsonCodec json;
    private final Map<String, Object> constants = new HashMap<>();

    RecordField(RecordComponent component, @Nullable JsonCodec codec) throws IllegalAccessException {
        name = component.getName();
        fullName = component.getDeclaringRecord().getSimpleName() + "." + name;
        declared = component.getGenericType();
        boxed = MethodType.methodType(component.getType()).wrap().returnType();
        isKey = component.isAnnotationPresent(Key.class);
        isNullable = !isKey && !component.getType().isPrimitive();
        ColumnType known = boxed.isEnum() ? ColumnType.TEXT : TYPES.get(boxed);
        Decimal decimal = component.getAnnotation(Decimal.class);
        if (decimal != null && boxed != BigDecimal.class) {
            throw new SchemaException("field " + fullName + " has @Decimal, but is not a BigDecimal");
        }
        if (known == null && (codec == null || isKey)) {
            throw new SchemaException("field " + fullName + " is a " + declared.getTypeName()
                    + ", which has no column type"
                    + (isKey ? " and cannot be a key" : ": open the table with a JsonCodec to keep it as JSON"));
        }
        type = decimal != null
                ? ColumnType.decimal(decimal.precision(), decimal.scale())
                : known == null ? ColumnType.JSON : known;
        json = known == null ? codec : null;
        if (boxed.isEnum()) {
            Arrays.stream(boxed.getEnumConstants())
                    .forEach(constant -> constants.put(((Enum<?>) constant).name(), constant));
        }
        component.getAccessor().setAccessible(true);
        getter = MethodHandles.lookup()
                .unreflect(component.getAccessor())
                .asType(MethodType.methodType(Object.class, Object.class));
    }

    /** Whether the field can stand for a column of this type: the same Java values, in whatever unit or scale. */
    boolean fits(ColumnType stored) {
        if (boxed == String.class) {
            return stored.kind().javaType() == String.class;
        }
        return stored.kind() == type.kind();
    }

    /** The field's value as its column takes it. */
    @Nullable
    Object get(Object record) throws Throwable {
        Object value = (Object) getter.invokeExact(record);
        if (value == null) {
            return null;
        }
        return json != null ? json.toJson(value) : value instanceof Character letter ? letter.toString() : value;
    }

    /** A column's value as the field takes it. */
    @Nullable
    Object convert(@Nullable Object stored) {
        if (stored == null) {
            if (!isNullable) {
                throw new SchemaException(
                        "field " + fullName + " cannot hold the null in this row: give it a boxed type");
            }
            return null;
        }
        if (json != null) {
            return json.fromJson((String) stored, declared);
        }
        if (boxed.isInstance(stored)) {
            return stored;
        }
        try {
            return narrow(stored);
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw new SchemaException("field " + fullName + " cannot hold the stored value " + stored, e);
        }
    }

    private Object narrow(Object stored) {
        if (boxed == UUID.class) {
            return UUID.fromString((String) stored);
        }
        Object narrowed = switch (stored) {
            case BigDecimal decimal -> decimal.toBigIntegerExact();
            case Integer number
            when boxed == Short.class ->
                Short.valueOf(BigInteger.valueOf(number).shortValueExact());
            case Integer number -> Byte.valueOf(BigInteger.valueOf(number).byteValueExact());
            case String text when boxed == Character.class && text.length() == 1 -> Character.valueOf(text.charAt(0));
            default -> constants.get(stored.toString());
        };
        if (narrowed == null) {
            throw new IllegalArgumentException("no such constant or character");
        }
        return narrowed;
    }

    @Override
    public String toString() {
        return fullName;
    }
}
