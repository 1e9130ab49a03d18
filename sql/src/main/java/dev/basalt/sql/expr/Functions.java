package dev.basalt.sql.expr;

import dev.basalt.model.ColumnType;
import dev.basalt.query.expr.Arithmetic;
import dev.basalt.query.expr.Bits;
import dev.basalt.query.expr.Choice;
import dev.basalt.query.expr.Comparison;
import dev.basalt.query.expr.Constant;
import dev.basalt.query.expr.Expr;
import dev.basalt.query.expr.JsonBuilding;
import dev.basalt.query.expr.Numbers;
import dev.basalt.query.expr.Regex;
import dev.basalt.query.expr.StringBuilding;
import dev.basalt.query.expr.Strings;
import dev.basalt.query.expr.TimeField;
import dev.basalt.query.expr.Times;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.BinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The functions that Basalt works out itself. {@link Builtin} explains the signatures. */
final class Functions {
    private static final Expr EMPTY = Constant.of("");
    private static final Expr SPACE = Constant.of(" ");

    private final List<Builtin> all = new ArrayList<>();

    private Functions() {}

    static List<Builtin> all() {
        Functions functions = new Functions();
        functions.choices();
        functions.strings();
        functions.patterns();
        functions.numbers();
        functions.json();
        functions.bits();
        functions.times();
        return functions.all;
    }

    private void define(String names, String signature, Function<List<Expr>, Expr> body) {
        Arrays.stream(names.split(" ")).forEach(name -> all.add(new Builtin(name, signature, body)));
    }

    private void unary(String names, String signature, UnaryOperator<Expr> body) {
        define(names, signature, x -> body.apply(x.get(0)));
    }

    private void binary(String names, String signature, BinaryOperator<Expr> body) {
        define(names, signature, x -> body.apply(x.get(0), x.get(1)));
    }

    static Expr optional(List<Expr> operands, int place, Expr otherwise) {
        return place < operands.size() ? operands.get(place) : otherwise;
    }

    private void choices() {
        define("COALESCE", "c+:c", Choice::coalesce);
        define("IFNULL", "cc:c", Choice::coalesce);
        binary("NULLIF", "cc:c", Choice::nullIf);
        define("GREATEST", "c+:c", x -> Choice.extreme(Comparison.GREATER, x));
        define("LEAST", "c+:c", x -> Choice.extreme(Comparison.LESS, x));
    }

    private void strings() {
        unary("LENGTH CHAR_LENGTH CHARACTER_LENGTH", "t:i", Strings::length);
        unary("OCTET_LENGTH", "t:i", Strings::octetLength);
        unary("UPPER", "t:t", StringBuilding::upper);
        unary("LOWER", "t:t", StringBuilding::lower);
        unary("INITCAP", "t:t", StringBuilding::initcap);
        unary("REVERSE", "t:t", StringBuilding::reverse);
        unary("ASCII", "t:i", Strings::ascii);
        unary("CHR", "i:t", StringBuilding::chr);
        binary("STRPOS", "tt:i", Strings::position);
        binary("POSITION", "tt:i", (sought, value) -> Strings.position(value, sought));
        binary("STARTS_WITH", "tt:b", Strings::startsWith);
        binary("LEFT", "ti:=", Strings::left);
        binary("RIGHT", "ti:=", Strings::right);
        binary("REPEAT", "ti:t", StringBuilding::repeat);
        define(
                "SUBSTRING SUBSTR",
                "ti?i:=",
                x -> x.size() == 2
                        ? Strings.substring(x.get(0), x.get(1))
                        : Strings.substring(x.get(0), x.get(1), x.get(2)));
        define("OVERLAY", "tti?i:=", Functions::overlay);
        define("LTRIM", "t?t:t", x -> Strings.trim(x.get(0), optional(x, 1, SPACE), true, false));
        define("RTRIM", "t?t:t", x -> Strings.trim(x.get(0), optional(x, 1, SPACE), false, true));
        define("BTRIM", "t?t:t", x -> Strings.trim(x.get(0), optional(x, 1, SPACE), true, true));
        define("LPAD", "ti?t:t", x -> StringBuilding.pad(x.get(0), x.get(1), optional(x, 2, SPACE), true));
        define("RPAD", "ti?t:t", x -> StringBuilding.pad(x.get(0), x.get(1), optional(x, 2, SPACE), false));
        define("SPLIT_PART", "tti:t", x -> Strings.splitPart(x.get(0), x.get(1), x.get(2)));
        define("REPLACE", "ttt:t", x -> StringBuilding.replace(x.get(0), x.get(1), x.get(2)));
        define("TRANSLATE", "ttt:t", x -> StringBuilding.translate(x.get(0), x.get(1), x.get(2)));
        define("CONCAT", "t+:t", x -> StringBuilding.join(EMPTY, x));
        define("CONCAT_WS", "tt+:t", x -> StringBuilding.join(x.get(0), x.subList(1, x.size())));
    }

    private static Expr overlay(List<Expr> x) {
        Expr before = Strings.substring(x.get(0), Constant.of(1), Arithmetic.SUBTRACT.of(x.get(2), Constant.of(1)));
        Expr resume = Arithmetic.ADD.of(x.get(2), optional(x, 3, Strings.length(x.get(1))));
        return StringBuilding.concatenate(List.of(before, x.get(1), Strings.substring(x.get(0), resume)));
    }

    private void patterns() {
        define("REGEXP_LIKE", "tt?t:b", x -> Regex.contains(x.get(0), x.get(1), optional(x, 2, EMPTY)));
        define("REGEXP_SUBSTR", "tt?t:t", x -> Regex.extract(x.get(0), x.get(1), optional(x, 2, EMPTY)));
        define("REGEXP_REPLACE", "ttt?t:t", x -> Regex.replace(x.get(0), x.get(1), x.get(2), optional(x, 3, EMPTY)));
    }

    private void numbers() {
        unary("ABS", "r:=", Numbers::abs);
        unary("SIGN", "r:=", Numbers::sign);
        define("ROUND", "r?i:=", x -> round(x, RoundingMode.HALF_UP));
        define("TRUNC TRUNCATE", "r?i:=", x -> round(x, RoundingMode.DOWN));
        define("PI", ":r", _ -> Constant.of(Math.PI));
        define("RANDOM RAND", ":r", _ -> Numbers.random());
        binary(
                "POWER POW",
                "rr:r",
                (x, y) -> Numbers.real("power", x, y, (base, exponent) -> base == 1 ? 1 : Math.pow(base, exponent)));
        binary("ATAN2", "rr:r", (y, x) -> Numbers.real("atan2", y, x, Math::atan2));
        define(
                "LOG",
                "r?r:r",
                x -> x.size() == 1
                        ? Numbers.real("log", x.get(0), Math::log10)
                        : Numbers.real(
                                "log",
                                x.get(0),
                                x.get(1),
                                (base, value) -> base == 0 ? Double.NaN : Math.log10(value) / Math.log10(base)));
        real("sqrt", Math::sqrt);
        real("cbrt", Math::cbrt);
        real("exp", Math::exp);
        real("ln", Math::log);
        real("log10", Math::log10);
        real("degrees", Math::toDegrees);
        real("radians", Math::toRadians);
        real("sin", Math::sin);
        real("cos", Math::cos);
        real("tan", Math::tan);
        real("cot", x -> 1 / Math.tan(x));
        real("asin", Math::asin);
        real("acos", Math::acos);
        real("atan", Math::atan);
        real("sinh", Math::sinh);
        real("cosh", Math::cosh);
        real("tanh", Math::tanh);
    }

    private void real(String name, DoubleUnaryOperator function) {
        unary(name.toUpperCase(Locale.ROOT), "r:r", x -> Numbers.real(name, x, function));
    }

    private static Expr round(List<Expr> x, RoundingMode mode) {
        return x.size() == 1 ? Numbers.round(x.get(0), mode) : Numbers.round(x.get(0), x.get(1), mode);
    }

    private void json() {
        define("JSON_OBJECT JSON_BUILD_OBJECT", "?t+:t", JsonBuilding::object);
        define("JSON_ARRAY", "?t+:t", x -> JsonBuilding.array(x, false));
        define("JSON_BUILD_ARRAY", "?t+:t", x -> JsonBuilding.array(x, true));
    }

    private void bits() {
        binary("BITAND", "cc:c", Functions::bitAnd);
        binary("BITOR", "cc:c", (x, y) -> Bits.combine(x, y, (a, b) -> a | b));
        binary("BITXOR", "cc:c", (x, y) -> Bits.combine(x, y, (a, b) -> a ^ b));
        unary("BITNOT", "i:=", x -> Bits.combine(x, Constant.of(-1), (a, b) -> a ^ b));
        unary("BITCOUNT", "i:i", Bits::count);
        binary("LEFTSHIFT", "ii:=", Bits::shiftLeft);
    }

    static Expr bitAnd(Expr x, Expr y) {
        return Bits.combine(x, y, (a, b) -> a & b);
    }

    private void times() {

        binary("DATE_PART", "tm:r", (unit, time) -> field(unit).extract(time));
        binary("DATE_TRUNC", "tm:=", (unit, time) -> field(unit).floor(time));
        unary("DAY", "m:i", TimeField.DAY::extract);
        define("MAKE_DATE", "iii:d", x -> Times.makeDate(x.get(0), x.get(1), x.get(2)));
        unary(
                "LAST_DAY",
                "m:d",
                time -> Times.plusDays(
                        TimeField.MONTH.add(TimeField.MONTH.floor(time), Constant.of(1)), Constant.of(-1)));
    }

    static TimeField field(Expr name) {
        if (name instanceof Constant(ColumnType _, String text)) {
            return TimeField.named(text);
        }
        throw SqlTypes.unsupported("a unit of time that is not constant text");
    }
}
