package dev.basalt.sql.expr;

import static java.util.Objects.requireNonNull;

import dev.basalt.model.ColumnType;
import dev.basalt.model.DataException;
import dev.basalt.model.JsonField;
import dev.basalt.model.JsonField.Reading;
import dev.basalt.model.JsonPath;
import dev.basalt.query.expr.Casts;
import dev.basalt.query.expr.Choice;
import dev.basalt.query.expr.Json;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.model.StatementException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * The calls that every JSON function comes down to: one reading of the value at one path. Where the path is a literal
 * and the document a table's column, a scan can give the same values without the documents.
 */
public final class JsonFields {
    private static final Pattern MODE = Pattern.compile("^\\s*(lax|strict)\\s+");
    /** A call may read its document several times, so nested ones could grow exponentially. */
    private static final int MAX_DOCUMENT_NODES = 2000;

    private JsonFields() {}

    /** A field of one of the input's columns. */
    public record Use(int column, JsonField field) {}

    /** How the second operand of a function leads to a value. */
    enum Way {
        /** By a path such as {@code $.a[0]}. */
        PATH,
        /** By a key, an index, or a path. */
        ARROW;

        JsonPath parse(Object given) {
            if (given instanceof Integer || given instanceof Long) {
                int index = Math.clamp(((Number) given).longValue(), Integer.MIN_VALUE, Integer.MAX_VALUE);
                return JsonPath.ROOT.then(new JsonPath.Index(index));
            } else if (!(given instanceof String text)) {
                throw DataException.invalidArgument("a JSON key must be text, or an integer for an index");
            } else if (this == PATH || text.equals("$") || text.startsWith("$.") || text.startsWith("$[")) {
                return JsonPath.parse(MODE.matcher(text).replaceFirst("").strip());
            } else {
                return JsonPath.ROOT.then(new JsonPath.Key(text));
            }
        }
    }

    /** The field that an expression is, or null if it is anything more or less than a field of a column. */
    public static @Nullable Use fieldOf(RexNode node) {
        JsonField field = fixed(node);
        return field != null && ((RexCall) node).getOperands().getFirst() instanceof RexInputRef column
                ? new Use(column.getIndex(), field)
                : null;
    }

    private static @Nullable JsonField fixed(RexNode node) {
        return node instanceof RexCall call && call.getOperator() instanceof Fixed fixed ? fixed.field : null;
    }

    static boolean hasType(RexNode node, ColumnType type) {
        JsonField field = fixed(node);
        return field != null && field.type().equals(type);
    }

    static boolean isStrict(RexNode path) {
        return path instanceof RexLiteral literal
                && Literals.of(literal).value() instanceof String text
                && text.stripLeading().startsWith("strict");
    }

    static RexNode read(RexNode document, RexNode path, Way way, Reading reading) {
        if (document.nodeCount() > MAX_DOCUMENT_NODES) {
            throw new StatementException(SqlState.LIMIT, "these JSON functions are nested too deeply");
        }
        if (path instanceof RexLiteral literal && !literal.isNull()) {
            return read(document, way.parse(requireNonNull(Literals.of(literal).value())), reading);
        }
        return Lowered.call(
                "JSON " + way + " " + reading,
                new JsonField(JsonPath.ROOT, reading).type(),
                x -> Json.field(x.get(0), x.get(1), way::parse, reading),
                document,
                path);
    }

    static RexNode read(RexNode document, JsonPath path, Reading reading) {
        // Only the kind tells a missing document from one that lacks the rest of the path.
        return reading == Reading.KIND ? call(document, path, reading) : chained(document, path, reading);
    }

    /** Takes the path on from that of the document, if it is itself a field. */
    static RexNode chained(RexNode document, JsonPath path, Reading reading) {
        JsonField outer = fixed(document);
        if (outer != null && outer.reading() == Reading.JSON) {
            JsonPath whole = new JsonPath(Stream.concat(outer.path().steps().stream(), path.steps().stream())
                    .toList());
            return call(((RexCall) document).getOperands().getFirst(), whole, reading);
        }
        return call(document, path, reading);
    }

    private static RexNode call(RexNode document, JsonPath path, Reading reading) {
        return SqlTypes.REX_BUILDER.makeCall(new Fixed(new JsonField(path, reading)), document);
    }

    /**
     * The operand of a cast to a number, with no detour through text if it is a field's. Only values that are not such
     * numbers are read as text, for the cast to refuse.
     */
    static RexNode asNumber(RexNode operand, ColumnType target, boolean nullOnError) {
        boolean whole = target.equals(ColumnType.INT) || target.equals(ColumnType.LONG);
        JsonField field = fixed(operand);
        if (!(whole || target.equals(ColumnType.DOUBLE))
                || field == null
                || (field.reading() != Reading.TEXT && field.reading() != Reading.SCALAR)) {
            return operand;
        }
        RexNode document = ((RexCall) operand).getOperands().getFirst();
        RexNode number = read(document, field.path(), whole ? Reading.LONG : Reading.DOUBLE);
        if (nullOnError) {
            return target.equals(ColumnType.INT) ? read(document, field.path(), Reading.INT) : number;
        } else if (field.reading() == Reading.SCALAR) {
            return operand;
        }
        return Lowered.call(
                "JSON NUMBER " + target,
                whole ? ColumnType.LONG : target,
                x -> Choice.coalesce(List.of(x.get(0), Casts.cast(x.get(1), target))),
                number,
                read(document, field.path(), whole ? Reading.NOT_LONG : Reading.NOT_DOUBLE));
    }

    private static final class Fixed extends Lowered {
        final JsonField field;

        Fixed(JsonField field) {
            super(field.in(""), field.type(), x -> Json.field(x.getFirst(), field));
            this.field = field;
        }
    }
}
