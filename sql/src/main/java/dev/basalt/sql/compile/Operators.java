package dev.basalt.sql.compile;

import dev.basalt.sql.expr.SqlOperators;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.sql.validate.SqlNameMatchers;
import org.jspecify.annotations.Nullable;

/** Every operator and function. Their names match in any case, quoted or not. */
final class Operators implements SqlOperatorTable {
    private static final Map<String, SqlOperator> OWN = Stream.concat(
                    Statistics.operators().stream(), Stream.of(TableFunctions.SERIES))
            .collect(Collectors.toMap(SqlOperator::getName, operator -> operator));

    @Override
    public void lookupOperatorOverloads(
            SqlIdentifier name,
            @Nullable SqlFunctionCategory category,
            SqlSyntax syntax,
            List<SqlOperator> found,
            SqlNameMatcher matcher) {
        SqlOperator own = name.isSimple() ? OWN.get(name.getSimple().toUpperCase(Locale.ROOT)) : null;
        if (own == null) {
            SqlOperators.TABLE.lookupOperatorOverloads(
                    name, category, syntax, found, SqlNameMatchers.withCaseSensitive(false));
        } else if (syntax == SqlSyntax.FUNCTION) {
            found.add(own);
        }
    }

    @Override
    public List<SqlOperator> getOperatorList() {
        return Stream.concat(OWN.values().stream(), SqlOperators.TABLE.getOperatorList().stream())
                .toList();
    }
}
