package dev.basalt.sql.jdbc;

import com.google.common.math.LongMath;
import dev.basalt.Durability;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a URL and its properties ask for.
 *
 * @param memoryLimit in bytes, or 0 for the default
 * @param tag the one to read, or null for the present
 */
record Address(
        Path directory,
        boolean readOnly,
        Durability durability,
        long memoryLimit,
        @Nullable String tag) {
    static final String PREFIX = "jdbc:basalt:";

    private static final String READ_ONLY = "readOnly";
    private static final String DURABILITY = "durability";
    private static final String MEMORY_LIMIT = "memoryLimit";
    private static final String AS_OF = "asOf";
    private static final List<String> NAMES = List.of(READ_ONLY, DURABILITY, MEMORY_LIMIT, AS_OF);
    private static final Pattern SIZE = Pattern.compile("([1-9]\\d{0,17})(?:([kmg])(?:i?b)?)?");

    /** The URL's properties win. Of the others, unknown ones are ignored, because tools add their own. */
    static Address parse(String url, Properties properties) throws SQLException {
        Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        properties.stringPropertyNames().forEach(name -> values.put(name, properties.getProperty(name)));
        // A Properties can hold a Boolean or a number, and then hides it from the methods above.
        properties.forEach((name, value) -> values.put(name.toString(), value.toString()));
        String[] parts = url.substring(PREFIX.length()).split("\\?", 2);
        for (String pair : parts.length == 1 ? new String[0] : parts[1].split("&", -1)) {
            String[] sides = pair.split("=", 2);
            if (sides.length < 2 || NAMES.stream().noneMatch(sides[0]::equalsIgnoreCase)) {
                throw Errors.cannotConnect(
                        "the URL's properties are " + NAMES + ", each as NAME=VALUE, not " + sides[0]);
            }
            values.put(sides[0], sides[1]);
        }
        String limit = values.get(MEMORY_LIMIT);
        return new Address(
                directory(parts[0]),
                isChosen(values, READ_ONLY, "false", "true") || values.containsKey(AS_OF),
                isChosen(values, DURABILITY, "sync", "buffered") ? Durability.BUFFERED : Durability.SYNC,
                limit == null ? 0 : bytes(limit),
                values.get(AS_OF));
    }

    private static Path directory(String text) throws SQLException {
        if (text.isBlank()) {
            throw Errors.cannotConnect("the URL needs a directory, as in " + PREFIX + "/var/shop");
        }
        try {
            return Path.of(text);
        } catch (InvalidPathException e) {
            throw Errors.cannotConnect("the URL's directory is not a path: " + e.getReason());
        }
    }

    private static boolean isChosen(Map<String, String> values, String name, String usual, String other)
            throws SQLException {
        String value = values.getOrDefault(name, usual);
        if (!value.equalsIgnoreCase(usual) && !value.equalsIgnoreCase(other)) {
            throw Errors.cannotConnect(name + " is " + usual + " or " + other + ", not " + value);
        }
        return value.equalsIgnoreCase(other);
    }

    private static long bytes(String text) throws SQLException {
        Matcher size = SIZE.matcher(text.toLowerCase(Locale.ROOT));
        if (!size.matches()) {
            throw Errors.cannotConnect(MEMORY_LIMIT + " is a size such as 512m or 2g, not " + text);
        }
        int power = size.group(2) == null ? 0 : 1 + "kmg".indexOf(size.group(2));
        return LongMath.saturatedMultiply(Long.parseLong(size.group(1)), 1L << (10 * power));
    }

    static DriverPropertyInfo[] describeProperties() {
        return new DriverPropertyInfo[] {
            describe(READ_ONLY, "Take no lock and write nothing, so that another process may write.", "false", "true"),
            describe(DURABILITY, "Whether a commit waits for the disk.", "sync", "buffered"),
            describe(
                    MEMORY_LIMIT,
                    "The memory that one statement may hold, such as 512m. Two fifths of the heap by default."),
            describe(AS_OF, "A tag: read the store as it was then, and write nothing.")
        };
    }

    private static DriverPropertyInfo describe(String name, String description, String... choices) {
        DriverPropertyInfo property = new DriverPropertyInfo(name, choices.length == 0 ? null : choices[0]);
        property.description = description;
        property.choices = choices.length == 0 ? null : choices;
        return property;
    }
}
