package dev.basalt.formats.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.core.row.Decimals;
import dev.basalt.core.row.Values;
import dev.basalt.formats.spi.Field;
import dev.basalt.model.ColumnType;
import dev.basalt.model.FormatException;
import dev.basalt.scan.ByteStrings;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the writers of the binary formats share in turning stored values into a file's. */
public final class FileTypes {
    /** The metadata key under which a file says what its own types cannot. */
    public static final String TYPE_KEY = "basalt.type";
    /** Marks text that spells decimals which each have their own scale. */
    public static final String DECIMAL_MARK = "decimal";

    public static final int DECIMAL_BYTES = 16;

    private FileTypes() {}

    public static byte[] spelledDecimal(ByteStrings strings, int index) {
        BigDecimal value = decimal(strings, index);
        return (value.scale() < 0 ? value.toString() : value.toPlainString()).getBytes(UTF_8);
    }

    public static BigDecimal decimal(ByteStrings strings, int index) {
        return Decimals.decode(strings.array(), strings.offset(index), strings.length(index));
    }

    /** A decimal of over 18 digits, without its point. */
    public static BigInteger unscaled(ByteStrings strings, int index, ColumnType type) {
        return decimal(strings, index)
                .setScale(type.scale(), RoundingMode.UNNECESSARY)
                .unscaledValue();
    }

    /** Parquet, Avro and Arrow count days in 32 bits. */
    public static int days(long stored, Field field) {
        if (stored != (int) stored) {
            throw new FormatException(
                    "column " + field.name() + " has the date " + Values.fromLong(field.type(), stored)
                            + ", and this format's dates end 5,800,000 years from 1970. CAST the column to VARCHAR",
                    null);
        }
        return (int) stored;
    }

    /** The names, with a number added to each repeat, and the column's place standing in for an empty one. */
    public static List<String> distinctNames(List<String> names) {
        Set<String> given = new HashSet<>(names);
        Map<String, Integer> uses = new HashMap<>();
        List<String> distinct = new ArrayList<>();
        for (String name : names) {
            String base = name.isEmpty() ? "column" + (distinct.size() + 1) : name;
            String chosen = base;
            if (name.isEmpty() ? !given.add(base) : uses.putIfAbsent(name, 1) != null) {
                do {
                    chosen = base + "_" + uses.merge(base, 1, Integer::sum);
                } while (!given.add(chosen));
            }
            distinct.add(chosen);
        }
        return distinct;
    }

    public static List<String> names(List<Field> fields) {
        return distinctNames(fields.stream().map(Field::name).toList());
    }
}
