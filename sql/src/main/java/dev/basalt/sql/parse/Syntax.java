package dev.basalt.sql.parse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The outline of a statement. Its queries, expressions and types are left as tokens, for Calcite. */
public sealed interface Syntax {
    record Query(List<Token> tokens) implements Syntax {}

    record Explain(boolean analyze, Syntax statement) implements Syntax {}

    /** A statement that begins or ends a transaction. */
    enum Control implements Syntax {
        BEGIN,
        COMMIT,
        ROLLBACK
    }

    /**
     * Has either {@code rows} or a {@code query}.
     *
     * @param columns empty when they are not listed
     * @param rows the expressions of each row of VALUES
     */
    record Insert(
            Target target, List<Token> columns, List<List<List<Token>>> rows, List<Token> query, OnConflict conflict)
            implements Syntax {}

    /** What an insert does with a row whose key is taken. {@code key} is the columns that it names, if any. */
    record OnConflict(Action action, List<Token> key, List<Assignment> assignments, List<Token> where) {
        /** The choices. */
        public enum Action {
            FAIL,
            REPLACE,
            SKIP,
            UPDATE
        }

        public static OnConflict plain(Action action) {
            return new OnConflict(action, List.of(), List.of(), List.of());
        }
    }

    record Update(Target target, List<Assignment> assignments, Selection selection) implements Syntax {}

    record Delete(Target target, Selection selection) implements Syntax {}

    /** The table that a statement changes. Its alias is its name unless it was given another. */
    record Target(Token table, Token alias) {}

    record Assignment(Token column, List<Token> value) {}

    /** The other tables that an update or delete joins, and its condition. Either may be empty. */
    record Selection(List<Token> from, List<Token> where) {}

    /** CREATE, ALTER or DROP. */
    sealed interface Definition extends Syntax {}

    /** Has typed columns, or a query and perhaps the names of its columns. */
    record CreateTable(
            Token table, boolean ifAbsent, List<ColumnDefinition> columns, List<Token> key, List<Token> query)
            implements Definition {}

    record ColumnDefinition(Token name, List<Token> type, boolean nullable) {}

    record DropTable(Token table, boolean ifPresent) implements Definition {}

    /** With no name, it takes one from its table and columns. */
    record CreateIndex(@Nullable Token name, boolean ifAbsent, boolean unique, Token table, List<Token> columns)
            implements Definition {}

    record DropIndex(Token name, boolean ifPresent) implements Definition {}

    /**
     * A change to one column.
     *
     * @param lenient whether it says IF EXISTS or IF NOT EXISTS
     */
    record AlterTable(
            Token table,
            Change change,
            Token column,
            boolean lenient,
            List<Token> type,
            @Nullable Token newName) implements Definition {
        /** The choices. */
        public enum Change {
            ADD,
            DROP,
            RENAME,
            WIDEN
        }
    }
}
