package dev.basalt.sql;

import dev.basalt.sql.parse.Lexer;
import dev.basalt.sql.parse.Token;
import java.util.ArrayList;
import java.util.List;

/** Text that holds statements, with semicolons between them. */
public final class Script {
    private Script() {}

    /** Where a statement lies in the text, from {@code start} to before {@code end}. */
    public record Span(int start, int end) {}

    /** The text of each of the {@link #spans}. */
    public static List<String> split(String text) {
        return spans(text).stream()
                .map(span -> text.substring(span.start, span.end))
                .toList();
    }

    /** Each statement from its first token to its last, without the semicolon. Empty ones are left out. */
    public static List<Span> spans(String text) {
        List<Span> statements = new ArrayList<>();
        int start = -1;
        int end = 0;
        for (Token token : Lexer.tokens(text)) {
            if (!token.is(";") && token.kind() != Token.Kind.END) {
                start = start < 0 ? token.start() : start;
                end = token.end();
            } else if (start >= 0) {
                statements.add(new Span(start, end));
                start = -1;
            }
        }
        return statements;
    }

    /** Whether the text ends with a semicolon outside quotes and comments, or holds only spaces and comments. */
    public static boolean isComplete(String text) {
        List<Token> tokens = Lexer.tokens(text);
        return tokens.size() == 1 || tokens.get(tokens.size() - 2).is(";");
    }
}
