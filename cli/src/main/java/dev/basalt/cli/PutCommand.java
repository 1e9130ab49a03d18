package dev.basalt.cli;

import static java.util.Objects.requireNonNullElse;

import dev.basalt.Basalt;
import dev.basalt.core.row.RowCodec;
import dev.basalt.formats.text.Escapes;
import dev.basalt.formats.text.ValueText;
import dev.basalt.model.Column;
import dev.basalt.model.Limits;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "put",
        description = "Set a key's value, or some columns of a row.",
        customSynopsis = {
            "basalt put DIR TABLE KEY VALUE [--ttl TIME]",
            "   or: basalt put DIR TABLE KEY... COLUMN=VALUE... [--null COLUMN] [--ttl TIME]"
        },
        footer = {
            "",
            "A store or table that does not exist is created, as a table of bytes, in which \\xNN stands for any byte. "
                    + "In a typed table, the columns that are not named keep their values, or are null in a new row.",
            "",
            "Examples:",
            "  basalt put db sessions ada online --ttl 30m",
            "  basalt put db flights 2013-01-01T10:00:00Z UA 1545 dep_delay=45 --null air_time"
        })
final class PutCommand extends TableCommand {
    private static final Pattern TIME = Pattern.compile("([1-9]\\d{0,11})(ms|s|m|h|d)");

    @Parameters(
            index = "2..*",
            arity = "1..*",
            paramLabel = "ARGUMENT",
            description = "The key, then the value or the columns.")
    List<String> arguments = new ArrayList<>();

    @Option(names = "--null", paramLabel = "COLUMN", description = "Set this column to null. May be repeated.")
    List<String> nullColumns = new ArrayList<>();

    @Option(
            names = "--ttl",
            paramLabel = "TIME",
            description = "Expire after this long: 500ms, 90s, 30m, 12h or 7d. Without it, never.")
    @Nullable
    String timeToLive;

    @Override
    void run(Output out) {
        Duration lifetime = timeToLive == null ? null : parseTime(timeToLive);
        Limits.checkName(tableName, "table");
        // Whatever can be refused is refused before a store or table is created.
        Row checked = Basalt.exists(directory) ? null : byteRow();
        try (Basalt db = Basalt.open(directory)) {
            if (db.tables().contains(tableName) && AnyTable.open(db, tableName) instanceof AnyTable.Typed typed) {
                typed.put(typedRow(typed), lifetime);
            } else {
                Row row = checked == null ? byteRow() : checked;
                new AnyTable.Bytes(db.table(tableName)).put(row, lifetime);
            }
        }
    }

    private Row byteRow() {
        if (arguments.size() != 2 || !nullColumns.isEmpty()) {
            throw new Failure(tableName + " is not a typed table, so put takes one KEY and one VALUE");
        }
        Schema schema = RowCodec.RAW.schema();
        byte[] key = (byte[]) ValueText.parse(schema.column("key"), arguments.get(0));
        Limits.check(key.length, Limits.KEY_BYTES, "bytes in a key");
        return schema.row(key, ValueText.parse(schema.column("value"), arguments.get(1)));
    }

    private Row typedRow(AnyTable table) {
        Schema schema = table.schema();
        Object[] key = table.wholeKey(
                arguments.subList(0, Math.min(arguments.size(), schema.key().size())));
        Row row = requireNonNullElse(
                table.get(key), schema.row(new Object[schema.columns().size()]));
        Set<String> set = new HashSet<>();
        for (int i = 0; i < key.length; i++) {
            row = setOnce(row, set, schema.key().get(i).name(), key[i]);
        }
        for (String assignment : arguments.subList(key.length, arguments.size())) {
            int equals = assignment.indexOf('=');
            if (equals < 0) {
                throw new Failure("table " + tableName + " is typed, so after " + Units.count(key.length, "key value")
                        + " put takes COLUMN=VALUE, not " + Escapes.quoted(assignment));
            }
            Column column = schema.column(assignment.substring(0, equals));
            row = setOnce(row, set, column.name(), ValueText.parse(column, assignment.substring(equals + 1)));
        }
        for (String column : nullColumns) {
            row = setOnce(row, set, column, null);
        }
        return row;
    }

    private static Row setOnce(Row row, Set<String> set, String column, @Nullable Object value) {
        if (!set.add(column)) {
            throw new Failure("column " + column + " is given twice");
        }
        return row.with(column, value);
    }

    private static Duration parseTime(String text) {
        Matcher time = TIME.matcher(text);
        if (!time.matches()) {
            throw new Failure("--ttl needs a time above zero with its unit, like 500ms, 90s, 30m, 12h or 7d, not "
                    + Escapes.quoted(text));
        }
        long amount = Long.parseLong(time.group(1));
        return switch (time.group(2)) {
            case "ms" -> Duration.ofMillis(amount);
            case "s" -> Duration.ofSeconds(amount);
            case "m" -> Duration.ofMinutes(amount);
            case "h" -> Duration.ofHours(amount);
            default -> Duration.ofDays(amount);
        };
    }
}
