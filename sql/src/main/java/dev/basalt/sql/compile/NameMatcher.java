package dev.basalt.sql.compile;

import dev.basalt.sql.parse.Token;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.sql.validate.SqlNameMatchers;
import org.jspecify.annotations.Nullable;

/**
 * Matches names in any case, except those that one statement quotes. Calcite does not say whether the name that it asks
 * about was quoted, so a spelling counts as quoted if it never appears bare. The exact spelling always wins.
 */
final class NameMatcher implements SqlNameMatcher {
    private final Set<String> quoted = new HashSet<>();
    private final boolean exactTables;
    private final boolean twinColumns;

    /** The flags say whether two of the tables, or two columns of one of them, differ only in case. */
    NameMatcher(List<Token> query, boolean exactTables, boolean twinColumns) {
        this.twinColumns = twinColumns;
        this.exactTables = exactTables;
        query.stream()
                .filter(token -> token.kind() == Token.Kind.QUOTED_NAME)
                .forEach(name -> quoted.add(name.value()));
        query.stream().filter(token -> token.kind() == Token.Kind.WORD).forEach(name -> quoted.remove(name.value()));
    }

    @Override
    public boolean isCaseSensitive() {
        return exactTables || twinColumns;
    }

    @Override
    public boolean matches(String declared, String name) {
        return declared.equals(name) || (!exactTables && declared.equalsIgnoreCase(name) && !quoted.contains(name));
    }

    @Override
    public <K extends List<String>, V> @Nullable V get(Map<K, V> map, List<String> prefixNames, List<String> names) {
        return SqlNameMatchers.withCaseSensitive(exactTables).get(map, prefixNames, names);
    }

    @Override
    public String bestString() {
        throw new UnsupportedOperationException("only a liberal matcher suggests names");
    }

    @Override
    public @Nullable RelDataTypeField field(RelDataType rowType, String name) {
        RelDataTypeField exact = rowType.getField(name, true, false);
        boolean unclear = twinColumns && frequency(rowType.getFieldNames(), name) > 1;
        return exact != null || quoted.contains(name) || unclear ? exact : rowType.getField(name, false, false);
    }

    @Override
    public int frequency(Iterable<String> names, String name) {
        int exact = 0;
        int alike = 0;
        for (String declared : names) {
            exact += declared.equals(name) ? 1 : 0;
            alike += declared.equalsIgnoreCase(name) ? 1 : 0;
        }
        return exact > 0 || quoted.contains(name) ? exact : alike;
    }

    @Override
    public Set<String> createSet() {
        return SqlNameMatchers.withCaseSensitive(exactTables).createSet();
    }
}
