package dev.basalt.sql.parse;

import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.model.StatementException;
import dev.basalt.sql.parse.Syntax.AlterTable;
import dev.basalt.sql.parse.Syntax.AlterTable.Change;
import dev.basalt.sql.parse.Syntax.ColumnDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Parses one CREATE, ALTER or DROP. */
final class DefinitionParser {
    private static final Set<String> OTHER_OBJECTS =
            Set.of("VIEW", "SCHEMA", "DATABASE", "SEQUENCE", "FUNCTION", "TRIGGER", "TYPE", "TEMP", "TEMPORARY");
    /** A constraint that is accepted must be enforced. */
    private static final Set<String> OTHER_CONSTRAINTS =
            Set.of("DEFAULT", "CHECK", "REFERENCES", "GENERATED", "COLLATE", "AUTO_INCREMENT");

    private final Tokens in;
    private final List<ColumnDefinition> columns = new ArrayList<>();
    private List<Token> key = List.of();

    DefinitionParser(Tokens in) {
        this.in = in;
    }

    /** Reads what follows the verb. */
    Syntax statement(String verb) {
        if (OTHER_OBJECTS.contains(in.peek().spelling())) {
            throw in.unsupported(verb + " " + in.peek().spelling());
        }
        if (verb.equals("CREATE") && (in.sees("INDEX") || in.sees("UNIQUE"))) {
            return createIndex();
        } else if (verb.equals("DROP") && in.accept("INDEX")) {
            boolean ifPresent = in.accept("IF EXISTS");
            return new Syntax.DropIndex(in.name(), ifPresent);
        }
        in.expect("TABLE");
        return switch (verb) {
            case "CREATE" -> create();
            case "ALTER" -> alter(in.name());
            default -> {
                boolean ifPresent = in.accept("IF EXISTS");
                yield new Syntax.DropTable(in.name(), ifPresent);
            }
        };
    }

    private Syntax createIndex() {
        boolean unique = in.accept("UNIQUE");
        in.expect("INDEX");
        in.accept("CONCURRENTLY");
        boolean ifAbsent = in.accept("IF NOT EXISTS");
        Token name = in.sees("ON") ? null : in.name();
        in.expect("ON");
        Token table = in.name();
        in.accept("USING BTREE");
        List<Token> indexed = in.parenthesized(this::indexedColumn);
        if (in.sees("WHERE")) {
            throw in.unsupported("a partial index");
        }
        return new Syntax.CreateIndex(name, ifAbsent, unique, table, indexed);
    }

    /** An index can be read in both directions, so the one that is asked for does not matter. */
    private Token indexedColumn() {
        if (in.sees("(") || in.peek(1).is("(") || in.peek(1).is("->>")) {
            throw in.unsupported("an index on an expression");
        }
        Token column = in.name();
        in.acceptAny("ASC", "DESC");
        return column;
    }

    private StatementException uniqueRefused() {
        return in.source.error(
                in.peek(), SqlState.NOT_SUPPORTED, "UNIQUE is not supported here: use CREATE UNIQUE INDEX");
    }

    private Syntax create() {
        boolean ifAbsent = in.accept("IF NOT EXISTS");
        Token table = in.name();
        if (!in.sees("AS")) {
            in.expect("(");
            do {
                element();
            } while (in.accept(","));
            in.expect(")");
        }
        List<Token> query = in.accept("AS") ? in.until(() -> false, "a query") : List.of();
        return new Syntax.CreateTable(table, ifAbsent, columns, key, query);
    }

    private void element() {
        if (in.peek().is("CONSTRAINT") && in.peek(2).is("PRIMARY")) {
            in.next();
            in.name();
        }
        Token first = in.peek();
        if (in.accept("PRIMARY KEY")) {
            setKey(first, in.parenthesized(in::name));
        } else if (in.sees("UNIQUE (")) {
            throw uniqueRefused();
        } else if (in.sees("FOREIGN KEY") || in.sees("CHECK (") || in.sees("CONSTRAINT")) {
            throw in.unsupported("a constraint other than PRIMARY KEY and NOT NULL");
        } else {
            columns.add(column());
        }
    }

    private ColumnDefinition column() {
        Token name = in.name();
        boolean untyped = in.sees(",") || in.sees(")") || in.sees("PRIMARY KEY") || in.sees("NOT NULL");
        List<Token> type = untyped ? List.of() : in.type();
        boolean nullable = true;
        while (true) {
            Token first = in.peek();
            if (in.accept("PRIMARY KEY")) {
                setKey(first, List.of(name));
            } else if (in.accept("NOT NULL")) {
                nullable = false;
            } else if (in.sees("UNIQUE")) {
                throw uniqueRefused();
            } else if (!in.acceptAny("NULL", "DEFAULT NULL")) {
                if (OTHER_CONSTRAINTS.contains(first.spelling())) {
                    throw in.unsupported(first.spelling());
                }
                return new ColumnDefinition(name, type, nullable);
            }
        }
    }

    private void setKey(Token at, List<Token> names) {
        if (!key.isEmpty()) {
            throw in.source.error(at, SqlState.INVALID, "a table has one primary key: write PRIMARY KEY (a, b)");
        }
        key = names;
    }

    private Syntax alter(Token table) {
        if (in.acceptAny("ADD COLUMN", "ADD")) {
            boolean ifAbsent = in.accept("IF NOT EXISTS");
            ColumnDefinition column = column();
            if (!column.nullable() || !key.isEmpty()) {
                throw in.source.error(
                        column.name(),
                        SqlState.NOT_SUPPORTED,
                        "an added column must allow nulls, since the existing rows have no value for it");
            }
            return new AlterTable(table, Change.ADD, column.name(), ifAbsent, column.type(), null);
        } else if (in.acceptAny("DROP COLUMN", "DROP")) {
            boolean ifPresent = in.accept("IF EXISTS");
            return new AlterTable(table, Change.DROP, in.name(), ifPresent, List.of(), null);
        } else if (in.sees("RENAME TO")) {
            throw in.unsupported("renaming a table");
        } else if (in.acceptAny("RENAME COLUMN", "RENAME")) {
            Token column = in.name();
            in.expect("TO");
            return new AlterTable(table, Change.RENAME, column, false, List.of(), in.name());
        } else if (in.acceptAny("ALTER COLUMN", "ALTER")) {
            Token column = in.name();
            in.accept("SET DATA");
            in.expect("TYPE");
            return new AlterTable(table, Change.WIDEN, column, false, in.type(), null);
        }
        throw in.expected("ADD, DROP, RENAME or ALTER");
    }
}
