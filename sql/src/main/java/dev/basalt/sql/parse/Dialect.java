package dev.basalt.sql.parse;

import dev.basalt.sql.parse.Token.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/**
 * Rewrites a query into the dialect of Calcite's parser: names are quoted, so that few words are reserved, and
 * PostgreSQL's shorthands are spelled out. Each token keeps its position in the original.
 */
public final class Dialect {
    private static final Set<String> TAKE_A_UNIT = Set.of("EXTRACT", "TIMESTAMPADD", "TIMESTAMPDIFF");
    private static final Set<String> CASTS = Set.of("CAST", "TRY_CAST", "SAFE_CAST");
    private static final Set<String> FRAME_UNITS = Set.of("ROWS", "RANGE", "GROUPS");

    /** Calcite's parser reserves these names, or has another syntax for them. */
    private static final Set<String> ORDINARY_FUNCTIONS = Set.of(
            "DATE_TRUNC",
            "DAY",
            "TRANSLATE",
            "CORR",
            "REGR_AVGX",
            "REGR_AVGY",
            "REGR_INTERCEPT",
            "REGR_R2",
            "REGR_SLOPE",
            "REGR_SXY");

    private static final List<String> UNSUPPORTED = List.of(
            "DISTINCT ON",
            "GROUP BY ALL",
            "ORDER BY ALL",
            "ASOF JOIN",
            "ASOF LEFT",
            "ANTI JOIN",
            "SEMI JOIN",
            "POSITIONAL JOIN",
            "MATCH_RECOGNIZE (",
            "FOR UPDATE",
            "WITH TIES",
            "AT TIME ZONE");

    private static final String WINDOW = "OVER";

    private final Tokens in;
    private final List<Token> out = new ArrayList<>();
    /** For each open bracket, the word that says what it holds. */
    private final Deque<String> within = new ArrayDeque<>(List.of(""));

    /** For each depth of brackets, whether a SELECT there has had no FROM yet. */
    private final BitSet lacksFrom = new BitSet();

    private Token previous;
    private boolean countsGroups;

    private Dialect(Tokens in) {
        this.in = in;
        this.previous = new Token(Kind.END, "", 0);
    }

    /** The last token of the result is the end. */
    public static List<Token> rewrite(Source source, List<Token> query) {
        List<Token> ended = new ArrayList<>(query);
        ended.add(new Token(
                Kind.END, "", Math.min(query.getLast().end(), source.text().length())));
        Dialect dialect = new Dialect(new Tokens(source, ended));
        while (!dialect.in.atEnd()) {
            dialect.step();
            dialect.previous = dialect.out.getLast();
        }
        dialect.out.add(ended.getLast());
        return dialect.out;
    }

    private void step() {
        Token token = in.peek();
        if (token.kind() == Kind.WORD) {
            word(token);
            return;
        }
        in.next();
        if (token.is("::")) {
            out.addAll(startOfValue(token), token.standIns("CAST("));
            write(token, "AS");
            out.addAll(standardType(in.type()));
            write(in.peek(-1), ")");
        } else if (token.is("->") || token.is("->>")) {
            arrow(token);
        } else if (token.is("||")) {
            concatenation(token);
        } else if (token.is("==")) {
            write(token, "=");
        } else if (Tokens.opens(token)) {
            within.push(previous.is("AS") && namesWindow() ? WINDOW : previous.spelling());
            out.add(token);
        } else if (Tokens.closes(token)) {
            close(token, within.pop());
        } else if (token.isPlainString() && isUnitPlace() && token.value().matches("[A-Za-z]+")) {
            write(token, token.value());
        } else {
            out.add(token);
        }
    }

    /** Makes a call of {@code x -> key}, where the key is one operand with its casts. */
    private void arrow(Token arrow) {
        out.addAll(startOfValue(arrow), arrow.standIns('"' + arrow.text() + "\"("));
        write(arrow, ",");
        int start = in.place();
        if (!Operands.skip(in)) {
            throw in.expected("a key or an index");
        }
        closeAfter(start);
    }

    /** Calcite would bind it as tightly as a product, where it should be looser than a sum. */
    private void concatenation(Token operator) {
        int operand = startOfValue(operator);
        int first = Operands.startOfArithmetic(out, out.size() - 1);
        if (first < operand) {
            out.addAll(first, out.get(first).standIns("("));
            write(previous, ")");
        }
        out.add(operator);
        int start = in.place();
        if (Operands.skipArithmetic(in)) {
            write(operator, "(");
            closeAfter(start);
        }
    }

    /** Calcite reserves some other names of types, and takes a precision only after a standard one. */
    static List<Token> standardType(List<Token> type) {
        Token name = type.getFirst();
        if (name.is("BLOB")) {
            return name.standIns("VARBINARY");
        } else if (!name.is("TIMESTAMPTZ") && !name.is("DATETIME")) {
            return type;
        }
        List<Token> standard = new ArrayList<>(name.standIns("TIMESTAMP"));
        standard.addAll(type.subList(1, type.size()));
        standard.addAll(type.getLast().standIns(name.is("DATETIME") ? "" : "WITH LOCAL TIME ZONE"));
        return standard;
    }

    /** Calcite takes no clause after a SELECT that has no FROM, so this supplies a table of one row. */
    private void supplyFrom(Token word) {
        int depth = within.size();
        if (word.is("SELECT") || (word.is("FROM") && !previous.is("DISTINCT"))) {
            lacksFrom.set(depth, word.is("SELECT"));
        } else if (lacksFrom.get(depth) && (word.is("WHERE") || word.is("HAVING") || in.sees("GROUP BY"))) {
            write(word, "FROM (VALUES (0))");
            lacksFrom.clear(depth);
        }
    }

    private void close(Token bracket, String opener) {
        lacksFrom.clear(within.size() + 1);
        if (opener.equals(WINDOW) && countsGroups) {
            // Calcite has no GROUPS frames. This clause, which has no other use here, carries the fact through it.
            write(bracket, "DISALLOW PARTIAL");
            countsGroups = false;
        }
        out.add(bracket);
        if (opener.equals("GENERATE_SERIES") && within.getFirst().equals("TABLE ")) {
            within.pop();
            write(bracket, ")");
        }
    }

    /** Whether the bracket just read, after AS, holds a window rather than a query. */
    private boolean namesWindow() {
        return in.sees("PARTITION BY")
                || in.sees("ORDER BY")
                || FRAME_UNITS.contains(in.peek().spelling())
                || (in.peek().isName() && !Keywords.isReserved(in.peek()));
    }

    private void word(Token word) {
        int start = in.place();
        for (String phrase : UNSUPPORTED) {
            if (phrase.regionMatches(true, 0, word.text(), 0, word.text().length()) && in.sees(phrase)) {
                throw in.unsupported(phrase.replace(" (", ""));
            }
        }
        if (previous.is(".") || in.peek(1).is(".") || isAlias()) {
            out.add(word.naming(in.next().text()));
            return;
        }
        supplyFrom(word);
        if (word.is("AS") && CASTS.contains(within.getFirst())) {
            out.add(in.next());
            out.addAll(standardType(in.type()));
        } else if (!Keywords.awaitsValue(previous) && in.acceptAny("ISNULL", "NOTNULL")) {
            write(word, word.is("ISNULL") ? "IS NULL" : "IS NOT NULL");
        } else if (in.acceptAny("AS MATERIALIZED (", "AS NOT MATERIALIZED (")) {
            in.moveTo(in.place() - 1);
            out.add(word);
        } else if (in.accept("MODE ( ) WITHIN GROUP ( ORDER BY")) {
            within.push(word.spelling());
            write(word, "MODE(");
        } else if (in.acceptAny("IGNORE NULLS )", "RESPECT NULLS )")) {
            close(in.peek(-1), within.pop());
            write(word, word.text() + " NULLS");
        } else if (Keywords.phrasesFrom(word).stream().anyMatch(in::accept)) {
            out.addAll(in.since(start));
        } else if (Literals.rewrite(in, out) || JsonSyntax.rewrite(in, out)) {
            return;
        } else if (isFrameUnit(word)) {
            countsGroups = in.next().is("GROUPS");
            write(word, countsGroups ? "ROWS" : word.text());
        } else if (in.sees("GENERATE_SERIES (")
                && (Keywords.awaitsValue(previous) || previous.is("LATERAL"))
                && !within.getFirst().equals("TABLE")) {
            write(word, previous.is("FROM") || previous.is("LATERAL") ? "TABLE(" : "LATERAL TABLE(");
            within.push("TABLE ");
            out.add(in.next());
        } else {
            in.next();
            out.add(isSyntax(word) ? word : word.naming(word.text()));
        }
    }

    /** Asked once the word has been read. */
    private boolean isSyntax(Token word) {
        boolean afterValue = !Keywords.awaitsValue(previous);
        return Keywords.isSyntax(previous, word)
                || (in.peek().is("(") && !ORDINARY_FUNCTIONS.contains(word.spelling()))
                || (word.is("MAP") && in.peek().is("["))
                || isUnitPlace()
                || (previous.is("TO") && Literals.isUnit(word))
                || (afterValue && within.getFirst().equals(WINDOW) && (word.is("PRECEDING") || word.is("FOLLOWING")))
                || ((word.is("ROW") || word.is("ROWS"))
                        && in.peek(-Math.min(3, in.place())).is("OFFSET"));
    }

    private boolean isUnitPlace() {
        return previous.is("(") && TAKE_A_UNIT.contains(within.getFirst());
    }

    private boolean isFrameUnit(Token word) {
        return within.getFirst().equals(WINDOW)
                && FRAME_UNITS.contains(word.spelling())
                && (previous.is("(") || !Keywords.awaitsValue(previous));
    }

    /** Whether the next word is an alias that would otherwise pass for a keyword or a function. */
    private boolean isAlias() {
        if (!in.peek(1).is("(")) {
            return previous.is("AS")
                    && (in.peek(1).is(",")
                            || in.peek(1).is("FROM")
                            || in.peek(1).text().isEmpty());
        } else if (Keywords.isReserved(in.peek())) {
            return false;
        }
        int last = 2;
        while (in.peek(last).isName() && in.peek(last + 1).is(",")) {
            last += 2;
        }
        boolean listsNames = in.peek(last).isName() && in.peek(last + 1).is(")");
        return listsNames
                && (previous.is("AS")
                        || previous.is(")")
                        || previous.kind() == Kind.QUOTED_NAME
                        || (in.peek(last + 2).is("AS") && in.peek(last + 3).is("(")));
    }

    /** Where the value before a tightly binding operator begins in the output. */
    private int startOfValue(Token operator) {
        if (out.isEmpty() || Keywords.awaitsValue(previous)) {
            throw in.source.unexpected(operator, "it must follow a value");
        }
        return Operands.start(out, out.size() - 1);
    }

    /** Writes what has been read since a place, and closes a bracket after it. */
    private void closeAfter(int start) {
        List<Token> operand = rewrite(in.source, in.since(start));
        out.addAll(operand.subList(0, operand.size() - 1));
        write(in.peek(-1), ")");
    }

    private void write(Token at, String sql) {
        out.addAll(at.standIns(sql));
    }
}
