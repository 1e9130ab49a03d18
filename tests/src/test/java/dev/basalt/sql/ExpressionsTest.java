package dev.basalt.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.google.common.io.Resources;
import dev.basalt.sql.model.StatementException;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each operator, cast and function gives the value that a file of cases lists for it. */
class ExpressionsTest extends EmptyStore {

    private String outcome(String expression) {
        try {
            return switch (Answers.of(session, "SELECT " + expression)
                    .getFirst()
                    .getFirst()) {
                case null -> "null";
                case BigDecimal number -> number.toPlainString();
                case byte[] bytes -> "x" + HexFormat.of().formatHex(bytes);
                case String text -> "'" + text + "'";
                case Object value -> value.toString();
            };
        } catch (StatementException e) {
            return "! " + e.reason();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"expressions.txt", "json.txt"})
    void eachExpressionHasItsListedValue(String file) throws IOException {
        List<String[]> cases = Resources.readLines(ExpressionsTest.class.getResource(file), UTF_8).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> line.split(" => ", -1))
                .toList();
        List<String> wrong = new ArrayList<>();
        for (String[] each : cases) {
            String got = outcome(each[0]);
            if (!(each[1].startsWith("!")
                    ? got.startsWith("!") && got.contains(each[1].substring(2))
                    : got.equals(each[1]))) {
                wrong.add(each[0] + " is " + got + ", not " + each[1]);
            }
        }
        assertFalse(cases.isEmpty());
        assertEquals("", String.join("\n", wrong));
    }
}
