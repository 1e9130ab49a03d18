package dev.basalt.sql.statement;

import dev.basalt.model.Column;
import dev.basalt.sql.parse.Syntax;
import dev.basalt.sql.parse.Token;
import java.util.ArrayList;
import java.util.List;

/** Builds a query from pieces of a statement, which keep their positions. */
final class QueryBuilder {
    private final List<Token> tokens = new ArrayList<>();
    private int outputs;

    /** Errors in what is not from the statement are put at {@code anchor}. */
    QueryBuilder(Token anchor) {
        tokens.addAll(anchor.standIns("SELECT"));
    }

    QueryBuilder add(String sql) {
        tokens.addAll(tokens.getLast().standIns(sql));
        return this;
    }

    QueryBuilder add(List<Token> more) {
        tokens.addAll(more);
        return this;
    }

    /** Adds a result column. DEFAULT is null, since no column has another. */
    QueryBuilder output(List<Token> expression) {
        add(expression.getFirst().standIns(outputs == 0 ? "(" : ", ("));
        boolean isDefault = expression.size() == 1 && expression.getFirst().is("DEFAULT");
        return add(isDefault ? expression.getFirst().standIns("NULL") : expression)
                .add(") AS \"output " + outputs++ + "\"");
    }

    QueryBuilder key(Syntax.Target target, List<Column> key) {
        Token alias = target.alias();
        key.forEach(column -> output(List.of(alias, alias.standIns(".").getFirst(), alias.naming(column.name()))));
        return this;
    }

    QueryBuilder from(Syntax.Target target) {
        return add("FROM").add(List.of(target.table())).add("AS").add(List.of(target.alias()));
    }

    QueryBuilder selecting(Syntax.Selection selection) {
        if (!selection.from().isEmpty()) {
            add(",").add(selection.from());
        }
        return selection.where().isEmpty() ? this : add("WHERE").add(selection.where());
    }

    List<Token> build() {
        return tokens;
    }
}
