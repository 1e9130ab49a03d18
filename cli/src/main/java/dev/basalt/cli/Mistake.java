package dev.basalt.cli;

import dev.basalt.formats.text.Escapes;
import dev.basalt.sql.Script;
import dev.basalt.sql.model.StatementException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A statement's failure, with the line at which it arose and a caret under the place. */
final class Mistake extends RuntimeException {
    private static final int SHOWN_EITHER_SIDE = 60;
    private static final Pattern LINE_BREAK = Pattern.compile("\r\n|[\r\n]");

    private final List<String> excerpt;

    private Mistake(String message, List<String> excerpt, StatementException cause) {
        super(message, cause);
        this.excerpt = excerpt;
    }

    /** For the statement at {@code span} of {@code text}, whose first line has the number {@code firstLine}. */
    static Mistake of(StatementException failure, String text, int firstLine, Script.Span span) {
        int at = span.start();
        Matcher breaks = LINE_BREAK.matcher(text).region(at, span.end());
        for (int line = 1; line < failure.line() && breaks.find(); line++) {
            at = breaks.end();
        }
        at = Math.clamp(at + failure.column() - 1L, at, span.end());
        int line = firstLine + lineBreaks(text.substring(0, at));
        if (failure.line() == 0) {
            boolean alone = firstLine == 1 && Script.spans(text).size() == 1;
            return new Mistake((alone ? "" : "line " + line + ": ") + failure.reason(), List.of(), failure);
        }
        int start = 1 + Math.max(text.lastIndexOf('\n', at - 1), text.lastIndexOf('\r', at - 1));
        String before = text.substring(start, at);
        String after = text.substring(at).lines().findFirst().orElse("");
        int column = before.codePointCount(0, before.length()) + 1;
        String left = shown(
                column <= SHOWN_EITHER_SIDE
                        ? before
                        : "..." + before.substring(before.offsetByCodePoints(0, column - SHOWN_EITHER_SIDE)));
        String right = shown(
                after.codePointCount(0, after.length()) <= SHOWN_EITHER_SIDE
                        ? after
                        : after.substring(0, after.offsetByCodePoints(0, SHOWN_EITHER_SIDE)) + "...");
        return new Mistake(
                "line " + line + ", column " + column + ": " + failure.reason(),
                List.of("  " + left + right, "  " + " ".repeat(TablePrinter.width(left)) + "^"),
                failure);
    }

    static int lineBreaks(String text) {
        return (int) LINE_BREAK.matcher(text).results().count();
    }

    private static String shown(String sql) {
        return Escapes.visible(sql.replace('\t', ' '));
    }

    /** The line and the caret, or nothing for a failure that has no place. */
    List<String> excerpt() {
        return excerpt;
    }
}
