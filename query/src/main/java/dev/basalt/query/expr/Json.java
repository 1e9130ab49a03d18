package dev.basalt.query.expr;

import dev.basalt.core.row.FieldReader;
import dev.basalt.model.ColumnType;
import dev.basalt.model.DataException;
import dev.basalt.model.JsonField;
import dev.basalt.model.JsonField.Kind;
import dev.basalt.model.JsonField.Reading;
import dev.basalt.model.JsonPath;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Values inside JSON documents. {@link FieldReader} finds them, as it does for a scan. */
public final class Json {
    private Json() {}

    public static Expr field(Expr document, JsonField field) {
        return new RowFunction(field.type(), List.of(checked(document)), true, () -> {
            FieldReader reader = new FieldReader(field);
            return call -> call.giveField(reader, 0);
        });
    }

    /** For a path that another expression gives, whose values the function reads. */
    public static Expr field(Expr document, Expr path, Function<Object, JsonPath> parser, Reading reading) {
        ColumnType type = new JsonField(JsonPath.ROOT, reading).type();
        return new RowFunction(type, List.of(checked(document), path), true, () -> new RowFunction.Body() {
            private @Nullable Object last;
            private @Nullable FieldReader reader;

            @Override
            public void apply(Call call) {
                Object given = call.value(1);
                if (reader == null || !given.equals(last)) {
                    reader = new FieldReader(new JsonField(parser.apply(given), reading));
                    last = given;
                }
                call.giveField(reader, 0);
            }
        });
    }

    private static Expr checked(Expr document) {
        if (Types.isString(document.type())) {
            return document;
        } else if (Constant.isNull(document)) {
            return new Constant(ColumnType.JSON, null);
        }
        throw Types.mismatch("a JSON function", document);
    }

    public static Expr inArray(Expr value) {
        return Unary.retype(
                ColumnType.JSON, StringBuilding.concatenate(List.of(Constant.of("["), value, Constant.of("]"))));
    }

    /** Whether a {@link Reading#KIND} is the given one. */
    public static Expr isKind(Expr kind, Kind wanted) {
        return Comparison.EQUAL.of(kind, Constant.of(wanted.code()));
    }

    /** A {@link Reading#KIND} in words, or null where there is no value. */
    public static Expr kindName(Expr kind) {
        List<Expr> conditions = new ArrayList<>();
        List<Expr> names = new ArrayList<>();
        for (Kind each : EnumSet.complementOf(EnumSet.of(Kind.INVALID, Kind.MISSING))) {
            conditions.add(isKind(new Expr.Ref(0, kind.type()), each));
            names.add(Constant.of(each.name().toLowerCase(Locale.ROOT)));
        }
        names.add(new Constant(ColumnType.TEXT, null));
        return new Tabulated(kind, Choice.when(conditions, names));
    }

    /** Fails for any row that needs it, and says what the {@link Reading#KIND} shows to be wrong. */
    public static Expr failure(Expr kind, Expr path, ColumnType wanted) {
        RowFunction.Body body = call -> {
            String place = " at " + call.value(1);
            throw DataException.invalidArgument(
                    call.number(0) == Kind.INVALID.code()
                            ? "cannot look" + place + " in a value that is not JSON"
                            : call.number(0) == Kind.MISSING.code()
                                    ? "the JSON has no value" + place
                                    : "the JSON value" + place + " cannot be read as " + wanted);
        };
        return RowFunction.of(wanted, body, kind, path);
    }
}
