package dev.basalt.sql.compile;

import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.model.StatementException;
import dev.basalt.sql.parse.Dialect;
import dev.basalt.sql.parse.Source;
import dev.basalt.sql.parse.Token;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.impl.TokenMgrError;

/** A query as Calcite reads it. Each token has a line to itself, so a line number leads back to the original. */
public final class QueryText {
    private static final SqlParser.Config PARSER = SqlParser.config()
            .withUnquotedCasing(Casing.UNCHANGED)
            .withConformance(Validator.CONFORMANCE)
            .withIdentifierMaxLength(Integer.MAX_VALUE);

    private final Source source;
    private final List<Token> tokens;
    private final List<Token> byLine = new ArrayList<>();
    private final StringBuilder text = new StringBuilder();

    QueryText(Source source, List<Token> query) {
        this.source = source;
        this.tokens = Dialect.rewrite(source, query);
        for (Token token : tokens.subList(0, tokens.size() - 1)) {
            text.append(token.text()).append('\n');
            token.text().lines().forEach(_ -> byLine.add(token));
        }
    }

    List<Token> tokens() {
        return tokens;
    }

    SqlNode parse() {
        try {
            return SqlParser.create(text.toString(), PARSER).parseQuery();
        } catch (SqlParseException e) {
            if (e.getCause() instanceof CalciteContextException refusal) {
                throw explain(refusal, SqlState.SYNTAX);
            } else if (e.getCause() instanceof Error fatal && !(fatal instanceof TokenMgrError)) {
                throw fatal;
            }
            throw source.unexpected(tokenAt(e.getPos() == null ? 1 : e.getPos().getLineNum()), "");
        }
    }

    StatementException explain(CalciteContextException refusal, SqlState otherwise) {
        String message = String.valueOf(
                refusal.getCause() == null
                        ? refusal.getMessage()
                        : refusal.getCause().getMessage());
        SqlState state = otherwise;
        if (message.matches("(?s)(Column .* not found.*|Unknown (identifier|field) .*)")) {
            state = SqlState.UNKNOWN_COLUMN;
        } else if (message.matches("(?s)(Object|Table) .* not found.*")) {
            state = SqlState.UNKNOWN_TABLE;
        }
        return source.error(tokenAt(refusal.getPosLine()), state, Messages.plain(message));
    }

    /** The original text of a node, or nothing if it was not parsed from any. */
    String excerpt(SqlParserPos position) {
        int first = position.getLineNum() - 1;
        int last = Math.min(position.getEndLineNum(), byLine.size()) - 1;
        if (first < 0 || last < first) {
            return "";
        }
        // A node's position leaves out the brackets around its outer operands.
        int depth = 0;
        int least = 0;
        for (Token token : byLine.subList(first, last + 1)) {
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            least = Math.min(least, depth);
        }
        IntSummaryStatistics starts =
                byLine.subList(Math.max(0, first + least), Math.min(byLine.size(), last + 1 + depth - least)).stream()
                        .mapToInt(Token::start)
                        .summaryStatistics();
        return source.between(starts.getMin(), starts.getMax());
    }

    private Token tokenAt(int line) {
        return line >= 1 && line <= byLine.size() ? byLine.get(line - 1) : tokens.getLast();
    }

    /** An error at one of Calcite's positions, which need not be a real one. */
    public StatementException error(SqlParserPos position, SqlState state, String reason) {
        return position.getLineNum() < 1
                ? new StatementException(state, reason)
                : source.error(tokenAt(position.getLineNum()), state, reason);
    }
}
