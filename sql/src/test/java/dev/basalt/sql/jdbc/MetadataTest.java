package dev.basalt.sql.jdbc;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.model.ColumnType;
import java.lang.reflect.Method;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class MetadataTest extends Connected {
    @Test
    void tablesColumnsAndKeysAreListed() throws SQLException {
        run(connection, "CREATE TABLE a_b (z INT, y DATE, total DECIMAL(12,2), PRIMARY KEY (z, y))");
        DatabaseMetaData facts = connection.getMetaData();
        assertEquals(List.of("a_b", "accounts"), lines(facts.getTables(null, null, "%", null), "TABLE_NAME"));
        assertEquals(List.of("a_b"), lines(facts.getTables("", "%", "a\\_%", null), "TABLE_NAME"));
        assertEquals(List.of("accounts"), lines(facts.getTables(null, null, "%C%S", null), "TABLE_NAME"));
        assertEquals(List.of(), lines(facts.getTables(null, "other", null, null), "TABLE_NAME"));
        assertEquals(List.of(), lines(facts.getTables(null, null, null, new String[] {"VIEW"}), "TABLE_NAME"));
        assertEquals(
                List.of("z INTEGER 10 0 NO", "y DATE 10 0 NO", "total DECIMAL 12 2 YES"),
                lines(
                        facts.getColumns(null, null, "A_B", "%"),
                        "COLUMN_NAME",
                        "TYPE_NAME",
                        "COLUMN_SIZE",
                        "DECIMAL_DIGITS",
                        "IS_NULLABLE"));
        assertEquals(List.of("y 2", "z 1"), lines(facts.getPrimaryKeys(null, null, "a_b"), "COLUMN_NAME", "KEY_SEQ"));
        run(connection, "CREATE INDEX a ON a_b (total, y); CREATE UNIQUE INDEX b ON a_b (y)");
        assertEquals(List.of("z", "y", "y"), lines(facts.getIndexInfo(null, null, "a_b", true, true), "COLUMN_NAME"));
        assertEquals(
                List.of("a_b_pkey 1 z false", "a_b_pkey 2 y false", "b 1 y false", "a 1 total true", "a 2 y true"),
                lines(
                        facts.getIndexInfo(null, null, "a_b", false, true),
                        "INDEX_NAME",
                        "ORDINAL_POSITION",
                        "COLUMN_NAME",
                        "NON_UNIQUE"));
    }

    @Test
    void everyListedTypeCanBeDeclared() throws SQLException {
        List<String> types = lines(connection.getMetaData().getTypeInfo(), "TYPE_NAME");
        assertEquals(ColumnType.Kind.values().length, types.size());
        for (String type : types) {
            run(connection, "ALTER TABLE accounts ADD COLUMN a_" + type + " " + type);
        }
        assertEquals(types, lines(connection.getMetaData().getColumns(null, null, "accounts", "a\\_%"), "TYPE_NAME"));
    }

    @Test
    void everyQuestionHasAnAnswerOfItsType() throws Exception {
        Set<String> names = new HashSet<>();
        for (Method method : DatabaseMetaData.class.getDeclaredMethods()) {
            names.add(method.getName());
            Object[] arguments = Arrays.stream(method.getParameterTypes())
                    .map(type -> type == int.class ? (Object) 0 : type == boolean.class ? (Object) false : null)
                    .toArray();
            Object answer = method.invoke(connection.getMetaData(), arguments);
            assertNotNull(answer, method.getName());
            if (answer instanceof ResultSet rows) {
                assertNotEquals(0, rows.getMetaData().getColumnCount(), method.getName());
            }
        }
        assertTrue(names.containsAll(FixedFacts.TRUE));
    }

    @Test
    void aPreparedStatementDescribesItselfBeforeItRuns() throws SQLException {
        PreparedStatement query = connection.prepareStatement("SELECT id, owner AS who FROM accounts WHERE owner = ?");
        assertEquals(Types.VARCHAR, query.getParameterMetaData().getParameterType(1));
        ResultSetMetaData columns = query.getMetaData();
        assertEquals(Types.BIGINT, columns.getColumnType(1));
        assertEquals(ResultSetMetaData.columnNoNulls, columns.isNullable(1));
        assertEquals("who", columns.getColumnLabel(2));
        fails("07009", () -> columns.getColumnLabel(3));
    }
}
