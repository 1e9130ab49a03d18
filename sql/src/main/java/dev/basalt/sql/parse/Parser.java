package dev.basalt.sql.parse;

import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.parse.Syntax.OnConflict;
import dev.basalt.sql.parse.Syntax.OnConflict.Action;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/** Finds the outline of one statement. */
public final class Parser {
    /** Calcite recurses for each level, many frames at a time. */
    private static final int MAX_NESTING = 64;

    private static final Set<String> QUERIES = Set.of("SELECT", "WITH", "VALUES", "TABLE", "(");
    private static final Set<String> UNSUPPORTED =
            Set.of("MERGE", "SAVEPOINT", "RELEASE", "GRANT", "REVOKE", "COPY", "CALL", "SET", "SHOW", "DESCRIBE");

    private final Tokens in;

    private Parser(Tokens in) {
        this.in = in;
    }

    /** A statement, and the offset of each {@code ?} in it. */
    public record Parsed(Source source, Syntax syntax, List<Integer> parameters) {}

    public static Parsed parse(String sql) {
        Source source = new Source(sql);
        List<Token> tokens = oneStatement(source);
        checkBrackets(source, tokens);
        Tokens in = new Tokens(source, tokens);
        Syntax syntax = new Parser(in).explainable();
        if (in.sees("RETURNING")) {
            throw in.unsupported("RETURNING");
        } else if (!in.atEnd()) {
            throw in.expected("the end of the statement");
        }
        return new Parsed(
                source,
                syntax,
                tokens.stream().filter(token -> token.is("?")).map(Token::start).toList());
    }

    private static List<Token> oneStatement(Source source) {
        List<Token> tokens = new ArrayList<>();
        boolean ended = false;
        for (Token token : Lexer.tokens(source.text())) {
            if (token.kind() == Token.Kind.END) {
                tokens.add(new Token(
                        Token.Kind.END,
                        "",
                        tokens.isEmpty() ? 0 : tokens.getLast().end()));
            } else if (token.is(";")) {
                ended = !tokens.isEmpty();
            } else if (ended) {
                throw source.error(token, SqlState.SYNTAX, "only one statement can run at a time");
            } else if (token.kind() == Token.Kind.WORD
                    && !tokens.isEmpty()
                    && tokens.getLast().kind() == Token.Kind.NUMBER
                    && tokens.getLast().end() == token.start()) {
                throw source.unexpected(token, "a number cannot run into a name");
            } else if (token.kind() == Token.Kind.UNCLOSED) {
                String what = token.text().startsWith("/") ? "comment" : "quote";
                throw source.error(token, SqlState.SYNTAX, "this " + what + " is never closed");
            } else {
                tokens.add(token);
            }
        }
        return tokens;
    }

    private static void checkBrackets(Source source, List<Token> tokens) {
        Deque<Token> open = new ArrayDeque<>();
        for (Token token : tokens) {
            if (Tokens.opens(token)) {
                open.push(token);
                if (open.size() > MAX_NESTING) {
                    throw source.error(token, SqlState.LIMIT, "brackets may nest only " + MAX_NESTING + " deep");
                }
            } else if (Tokens.closes(token) && (open.isEmpty() || open.pop().is("(") != token.is(")"))) {
                throw source.unexpected(token, "it closes nothing");
            }
        }
        if (!open.isEmpty()) {
            throw source.error(open.pop(), SqlState.SYNTAX, "this bracket is never closed");
        }
    }

    private Syntax explainable() {
        if (!in.accept("EXPLAIN")) {
            return statement();
        }
        boolean analyze = in.acceptAny("ANALYZE", "ANALYSE", "( ANALYZE )");
        in.accept("PLAN FOR");
        return new Syntax.Explain(analyze, statement());
    }

    private Syntax statement() {
        String first = in.peek().spelling();
        if (QUERIES.contains(first)) {
            return new Syntax.Query(in.until(() -> false, "a query"));
        } else if (in.accept("INSERT INTO")) {
            return insert(Action.FAIL);
        } else if (in.acceptAny("UPSERT INTO", "INSERT OR REPLACE INTO")) {
            return insert(Action.REPLACE);
        } else if (in.accept("INSERT OR IGNORE INTO")) {
            return insert(Action.SKIP);
        } else if (in.accept("UPDATE")) {
            return new Syntax.Update(target(), assignments(), selection("FROM"));
        } else if (in.accept("DELETE")) {
            in.expect("FROM");
            return new Syntax.Delete(target(), selection("USING"));
        } else if (in.acceptAny("TRUNCATE TABLE", "TRUNCATE")) {
            Token table = in.name();
            return new Syntax.Delete(new Syntax.Target(table, table), new Syntax.Selection(List.of(), List.of()));
        } else if (in.acceptAny("BEGIN", "START TRANSACTION")) {
            return control(Syntax.Control.BEGIN);
        } else if (in.acceptAny("COMMIT", "END")) {
            return control(Syntax.Control.COMMIT);
        } else if (in.acceptAny("ROLLBACK", "ABORT")) {
            return control(Syntax.Control.ROLLBACK);
        } else if (in.acceptAny("CREATE", "ALTER", "DROP")) {
            return new DefinitionParser(in).statement(first);
        } else if (in.acceptAny("INSERT", "UPSERT")) {
            throw in.expected("INTO");
        }
        throw UNSUPPORTED.contains(first) ? in.unsupported(first) : in.expected("a statement, such as SELECT");
    }

    private Syntax control(Syntax.Control control) {
        in.acceptAny("TRANSACTION", "WORK");
        return control;
    }

    private Syntax.Target target() {
        Token table = in.name();
        boolean aliased = in.accept("AS")
                || (in.peek().isName()
                        && !Keywords.isReserved(in.peek())
                        && !in.sees("SET")
                        && !in.sees("RETURNING")
                        && !in.sees("DEFAULT"));
        return new Syntax.Target(table, aliased ? in.name() : table);
    }

    private Syntax insert(Action action) {
        Syntax.Target target = target();
        boolean listed = in.peek().is("(") && (in.peek(2).is(",") || in.peek(2).is(")"));
        List<Token> columns = listed ? in.parenthesized(in::name) : List.of();
        if (!QUERIES.contains(in.peek().spelling())) {
            throw in.expected("VALUES or a query");
        }
        int start = in.place();
        List<List<List<Token>>> rows = in.sees("VALUES (") ? rows() : List.of();
        List<Token> query = List.of();
        if (rows.isEmpty() || !(in.atEnd() || endsSource())) {
            in.moveTo(start);
            rows = List.of();
            query = in.until(this::endsSource, "a query");
        }
        return new Syntax.Insert(
                target,
                columns,
                rows,
                query,
                action == Action.FAIL && in.accept("ON CONFLICT") ? onConflict() : OnConflict.plain(action));
    }

    private boolean endsSource() {
        return in.sees("ON CONFLICT") || in.sees("RETURNING");
    }

    private List<List<List<Token>>> rows() {
        in.expect("VALUES");
        return in.commaSeparated(() ->
                in.parenthesized(() -> in.until(() -> in.peek().is(","), "a value")));
    }

    private OnConflict onConflict() {
        List<Token> key = in.peek().is("(") ? in.parenthesized(in::name) : List.of();
        if (in.accept("DO NOTHING")) {
            return new OnConflict(Action.SKIP, key, List.of(), List.of());
        } else if (!in.accept("DO UPDATE")) {
            throw in.expected("DO NOTHING or DO UPDATE");
        }
        return new OnConflict(Action.UPDATE, key, assignments(), where());
    }

    private List<Syntax.Assignment> assignments() {
        in.expect("SET");
        return in.commaSeparated(() -> {
            Token column = in.name();
            in.expect("=");
            return new Syntax.Assignment(column, in.until(() -> in.peek().is(",") || endsValue(), "a value"));
        });
    }

    private boolean endsValue() {
        return (in.peek().is("FROM") && !in.peek(-1).is("DISTINCT")) || endsTables();
    }

    private boolean endsTables() {
        return !in.peek(-1).is(".") && (in.peek().is("WHERE") || endsCondition());
    }

    /** What would make the query that a condition goes into mean something else. */
    private boolean endsCondition() {
        return in.peek().is("RETURNING") || Keywords.beginsLateClause(in.peek(-1), in.peek());
    }

    private Syntax.Selection selection(String joiner) {
        return new Syntax.Selection(in.accept(joiner) ? in.until(this::endsTables, "a table") : List.of(), where());
    }

    private List<Token> where() {
        return in.accept("WHERE") ? in.until(this::endsCondition, "a condition") : List.of();
    }
}
