package dev.basalt.sql.rows;

import dev.basalt.query.rows.SortKey;
import dev.basalt.scan.ColumnBatch;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Orders and matches Java values as the vectorised operators do their stored forms. */
public final class RowValues {
    private RowValues() {}

    static @Nullable Object[] of(ColumnBatch batch, int row) {
        @Nullable Object[] values = new Object[batch.width()];
        for (int i = 0; i < values.length; i++) {
            values[i] = batch.column(i).get(row);
        }
        return values;
    }

    /** For two values of one column type. The two zeros are equal, NaN is above all, and text goes by code point. */
    @SuppressWarnings("unchecked") // Every other class of value is comparable with itself.
    public static int compare(Object a, Object b) {
        return switch (a) {
            case Double number -> Double.compare(number + 0.0, (Double) b + 0.0);
            case Float number -> Float.compare(number + 0.0f, (Float) b + 0.0f);
            case String text -> compareText(text, (String) b);
            case byte[] bytes -> Arrays.compareUnsigned(bytes, (byte[]) b);
            default -> ((Comparable<Object>) a).compareTo(b);
        };
    }

    private static int compareText(String a, String b) {
        int length = Math.min(a.length(), b.length());
        for (int i = 0; i < length; i++) {
            if (a.charAt(i) != b.charAt(i)) {
                return Integer.compare(a.codePointAt(i), b.codePointAt(i));
            }
        }
        return a.length() - b.length();
    }

    static Comparator<@Nullable Object[]> order(List<SortKey> keys) {
        SortKey[] all = keys.toArray(SortKey[]::new);
        return (left, right) -> {
            for (SortKey key : all) {
                Object a = left[key.column()];
                Object b = right[key.column()];
                int sign = a == null || b == null
                        ? key.nullsFirst()
                                ? Boolean.compare(b == null, a == null)
                                : Boolean.compare(a == null, b == null)
                        : key.descending() ? compare(b, a) : compare(a, b);
                if (sign != 0) {
                    return sign;
                }
            }
            return 0;
        };
    }

    /** A list that equals another row's when the rows are not distinct. */
    static List<@Nullable Object> key(@Nullable Object[] row) {
        @Nullable Object[] key = new Object[row.length];
        for (int i = 0; i < key.length; i++) {
            key[i] = switch (row[i]) {
                case Double number -> Double.valueOf(number + 0.0);
                case Float number -> Float.valueOf(number + 0.0f);
                case BigDecimal number -> number.stripTrailingZeros();
                case byte[] bytes -> ByteBuffer.wrap(bytes);
                case null, default -> row[i];
            };
        }
        return Arrays.asList(key);
    }

    /** As {@link #key}, but telling 1.0 from 1.00 and the two zeros apart. */
    static List<@Nullable Object> exactKey(@Nullable Object[] row) {
        @Nullable Object[] key = new Object[row.length];
        for (int i = 0; i < key.length; i++) {
            key[i] = row[i] instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : row[i];
        }
        return Arrays.asList(key);
    }

    public static @Nullable Object[] pick(@Nullable Object[] row, List<Integer> columns) {
        @Nullable Object[] picked = new Object[columns.size()];
        for (int i = 0; i < picked.length; i++) {
            picked[i] = row[columns.get(i)];
        }
        return picked;
    }

    public static @Nullable Object[] concat(@Nullable Object[] left, @Nullable Object[] right) {
        @Nullable Object[] both = Arrays.copyOf(left, left.length + right.length);
        System.arraycopy(right, 0, both, left.length, right.length);
        return both;
    }
}
