package dev.basalt.sql.compile;

import dev.basalt.bulk.load.RowNumbers;
import dev.basalt.model.Column;
import dev.basalt.model.Schema;
import dev.basalt.sql.expr.SqlTypes;
import dev.basalt.sql.model.KnownNames;
import dev.basalt.sql.model.StatementException;
import dev.basalt.sql.parse.Token;
import dev.basalt.sql.table.Tables;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlIdentifier;
import org.jspecify.annotations.Nullable;

/** The tables that one query may mean. It holds no functions, so no name can lead to a Java class. */
final class Catalog extends CalciteCatalogReader {
    private final List<String> allTables;
    private final Collection<CatalogTable> mentioned;

    private Catalog(
            CalciteSchema root, NameMatcher matcher, List<String> allTables, Collection<CatalogTable> mentioned) {
        super(root, matcher, List.of(List.of()), SqlTypes.FACTORY, CalciteConnectionConfig.DEFAULT);
        this.allTables = allTables;
        this.mentioned = mentioned;
    }

    static Catalog of(Tables tables, List<Token> query) {
        List<String> names = tables.names();
        Map<String, String> bySpelling = new HashMap<>();
        query.stream()
                .filter(Token::isName)
                .map(token -> new Token(token.kind(), token.text(), 0))
                .distinct()
                .forEach(token -> token.among(names).ifPresent(name -> bySpelling.put(token.value(), name)));
        boolean showsRowIds =
                query.stream().anyMatch(token -> token.isName() && token.value().equalsIgnoreCase(RowNumbers.COLUMN));
        CalciteSchema root = CalciteSchema.createRootSchema(false, false);
        Map<String, CatalogTable> mentioned = new TreeMap<>();
        boolean twinColumns = false;
        for (Map.Entry<String, String> table : bySpelling.entrySet()) {
            Schema schema = tables.get(table.getValue()).schema();
            root.add(
                    table.getKey(),
                    mentioned.computeIfAbsent(
                            table.getValue(),
                            name -> new CatalogTable(
                                    name, showsRowIds ? schema.columns() : RowNumbers.visible(schema))));
            twinColumns |= hasTwins(schema.columns().stream().map(Column::name).toList());
        }
        return new Catalog(
                root, new NameMatcher(query, hasTwins(bySpelling.values()), twinColumns), names, mentioned.values());
    }

    /** The same failure, with the names that the query could have used if it is about an unknown one. */
    StatementException withKnownNames(StatementException failure) {
        String names = switch (failure.state()) {
            case UNKNOWN_TABLE -> KnownNames.ofTables(allTables);
            case UNKNOWN_COLUMN ->
                mentioned.stream()
                        .map(table -> KnownNames.ofColumns(table.name(), table.columns()))
                        .collect(Collectors.joining());
            default -> "";
        };
        return new StatementException(
                failure.state(), failure.reason() + names, failure.line(), failure.column(), null);
    }

    /** Whether two of the names differ only in case. */
    private static boolean hasTwins(Collection<String> names) {
        return names.stream()
                        .map(name -> name.toLowerCase(Locale.ROOT))
                        .distinct()
                        .count()
                < Set.copyOf(names).size();
    }

    @Override
    public @Nullable RelDataType getNamedType(SqlIdentifier name) {
        return name.isSimple() ? SqlTypes.named(name.getSimple()) : null;
    }
}
