package dev.basalt.query.expr;

import dev.basalt.model.ColumnType;
import dev.basalt.model.DataException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.JsonStringEncoder;

/** Makes JSON of values. Numbers keep all their digits, and a value that is JSON already goes in as it is. */
public final class JsonBuilding {
    private JsonBuilding() {}

    /** From keys and values in turn. */
    public static Expr object(List<Expr> operands) {
        if (operands.size() % 2 != 0) {
            throw DataException.invalidArgument("a JSON object needs a value for each key");
        }
        RowFunction.Body body = call -> {
            StringJoiner members = new StringJoiner(",", "{", "}");
            for (int key = 0; key < operands.size(); key += 2) {
                if (call.isNull(key)) {
                    throw DataException.invalidArgument("a JSON key cannot be null");
                }
                members.add(quoted(Spelling.format(call.value(key))) + ":"
                        + value(call.get(key + 1), operands.get(key + 1).type()));
                Call.checkSize(members.length());
            }
            call.giveValue(members.toString());
        };
        return new RowFunction(ColumnType.JSON, operands, false, () -> body);
    }

    public static Expr array(List<Expr> operands, boolean keepsNulls) {
        RowFunction.Body body = call -> {
            StringJoiner elements = new StringJoiner(",", "[", "]");
            for (int place = 0; place < operands.size(); place++) {
                if (keepsNulls || !call.isNull(place)) {
                    elements.add(value(call.get(place), operands.get(place).type()));
                    Call.checkSize(elements.length());
                }
            }
            call.giveValue(elements.toString());
        };
        return new RowFunction(ColumnType.JSON, operands, false, () -> body);
    }

    private static String value(@Nullable Object value, ColumnType type) {
        return switch (value) {
            case null -> "null";
            case Boolean _ -> value.toString();
            case Number number
            when !type.isFloating() || Double.isFinite(number.doubleValue()) -> Spelling.format(number);
            case String json when type.equals(ColumnType.JSON) -> json;
            case LocalDateTime time -> quoted(DateTimeFormatter.ISO_DATE_TIME.format(time));
            case Instant time -> quoted(time.toString());
            default -> quoted(Spelling.format(value));
        };
    }

    private static String quoted(String text) {
        StringBuilder out = new StringBuilder("\"");
        JsonStringEncoder.getInstance().quoteAsString(text, out);
        return out.append('"').toString();
    }
}
