package dev.basalt.query.expr;

import dev.basalt.model.ColumnType;
import dev.basalt.model.DataException;
import dev.basalt.model.LimitException;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** Regular expressions, in Java's syntax. A search that backtracks without end is refused instead of finished. */
public final class Regex {
    private static final long STEPS = 10_000_000;
    private static final long STEPS_PER_CHARACTER = 100;

    private static final Pattern POSIX_CLASS = Pattern.compile("\\[:([a-zA-Z]+):]");

    private Regex() {}

    public static Expr contains(Expr value, Expr pattern, Expr flags) {
        return search(ColumnType.BOOLEAN, List.of(value, pattern, flags), (call, matcher) -> call.give(matcher.find()));
    }

    /** The first match, or its first group if it has one. */
    public static Expr extract(Expr value, Expr pattern, Expr flags) {
        return search(
                ColumnType.TEXT,
                List.of(value, pattern, flags),
                (call, matcher) ->
                        call.giveValue(matcher.find() ? matcher.group(Math.min(1, matcher.groupCount())) : null));
    }

    /** Replaces the first match, or with the flag {@code g} all of them. */
    public static Expr replace(Expr value, Expr pattern, Expr replacement, Expr flags) {
        return search(ColumnType.TEXT, List.of(value, pattern, flags, replacement), (call, matcher) -> {
            String text = call.text(0);
            String template = call.text(3);
            boolean all = call.text(2).contains("g");
            StringBuilder out = new StringBuilder();
            int done = 0;
            for (boolean more = true; more && matcher.find(); more = all) {
                expand(template, matcher, out.append(text, done, matcher.start()));
                done = matcher.end();
            }
            call.giveValue(out.append(text, done, text.length()).toString());
        });
    }

    /** A backslash goes before the number of a group, or before an ampersand for the whole match. */
    private static void expand(String template, Matcher match, StringBuilder out) {
        for (int at = 0; at < template.length(); at++) {
            int escape = template.charAt(at) == '\\' && at + 1 < template.length()
                    ? "&123456789\\".indexOf(template.charAt(at + 1))
                    : -1;
            if (escape < 0 || escape > 9) {
                out.append(template.charAt(at));
            } else if (escape <= match.groupCount() && match.start(escape) >= 0) {
                out.append(match.group(escape));
            }
            at += escape < 0 ? 0 : 1;
            Call.checkSize(out.length());
        }
    }

    /** SIMILAR TO: the wildcards of LIKE among the operators of a regular expression, over the whole text. */
    public static Expr similar(Expr value, Expr pattern, Expr escape) {
        Expr regex = RowFunction.of(
                ColumnType.TEXT,
                call -> call.giveValue(fromSimilar(call.text(0), call.text(1))),
                Strings.text(pattern),
                Strings.text(escape));
        boolean fixed = pattern instanceof Constant && escape instanceof Constant;
        return search(
                ColumnType.BOOLEAN,
                List.of(value, fixed ? Constant.fold(regex) : regex, Constant.of("")),
                (call, matcher) -> call.give(matcher.matches()));
    }

    private static String fromSimilar(String pattern, String escape) {
        StringBuilder out = new StringBuilder();
        boolean inClass = false;
        int[] points = pattern.codePoints().toArray();
        for (int at = 0; at < points.length; at++) {
            String character = Character.toString(points[at]);
            if (character.equals(escape) && at + 1 < points.length) {
                out.append(Pattern.quote(Character.toString(points[++at])));
            } else if (inClass) {
                out.append(character.equals("\\") ? "\\\\" : character);
                inClass = !character.equals("]") || pattern.startsWith(":]", pattern.offsetByCodePoints(0, at - 1));
            } else {
                out.append(
                        switch (character) {
                            case "%" -> ".*";
                            case "_" -> ".";
                            case ".", "^", "$", "\\" -> "\\" + character;
                            default -> character;
                        });
                inClass = character.equals("[");
            }
        }
        return out.toString();
    }

    /** The operands start with the text, the pattern and the flags. */
    private static Expr search(ColumnType type, List<Expr> operands, BiConsumer<Call, Matcher> action) {
        boolean fixed = operands.get(1) instanceof Constant && operands.get(2) instanceof Constant;
        return new RowFunction(type, operands.stream().map(Strings::text).toList(), true, () -> new RowFunction.Body() {
            private @Nullable Pattern pattern;

            @Override
            public void apply(Call call) {
                if (pattern == null || !fixed) {
                    pattern = compile(call.text(1), call.text(2));
                }
                try {
                    action.accept(call, pattern.matcher(new Metered(call.text(0))));
                } catch (StackOverflowError _) {
                    throw tooCostly();
                }
            }
        });
    }

    private static Pattern compile(String pattern, String flags) {
        if (!flags.chars().allMatch(flag -> "gic".indexOf(flag) >= 0)) {
            throw DataException.invalidArgument("the flags of a regular expression are i, c and g");
        }
        int cases = flags.lastIndexOf('i') > flags.lastIndexOf('c') ? Pattern.CASE_INSENSITIVE : 0;
        String classes = POSIX_CLASS.matcher(pattern).replaceAll(name -> "\\\\p{Is" + name.group(1) + "}");
        try {
            return Pattern.compile(classes, Pattern.DOTALL | Pattern.UNICODE_CHARACTER_CLASS | cases);
        } catch (PatternSyntaxException e) {
            throw DataException.invalidArgument("a regular expression is not valid: " + e.getDescription());
        }
    }

    private static LimitException tooCostly() {
        return new LimitException("a regular expression needs too many steps for its text");
    }

    /** Text that can be read only so many times. */
    private static final class Metered implements CharSequence {
        private final String text;
        private long steps;

        Metered(String text) {
            this.text = text;
            steps = STEPS + STEPS_PER_CHARACTER * text.length();
        }

        @Override
        public char charAt(int index) {
            if (--steps < 0) {
                throw tooCostly();
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.substring(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
