package dev.basalt.sql.compile;

import dev.basalt.model.Schema;
import dev.basalt.sql.expr.SqlTypes;
import dev.basalt.sql.parse.Token;
import dev.basalt.sql.table.RowIds;
import dev.basalt.sql.table.Tables;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlIdentifier;
import org.jspecify.annotations.Nullable;

/** The tables that one query may mean. It holds no functions, so no name can lead to a Java class. */
final class Catalog extends CalciteCatalogReader {
    private Catalog(CalciteSchema root, NameMatcher matcher) {
        super(root, matcher, List.of(List.of()), SqlTypes.FACTORY, CalciteConnectionConfig.DEFAULT);
    }

    static Catalog of(Tables tables, List<Token> query) {
        List<String> names = tables.names();
        Set<String> mentioned = query.stream()
                .filter(Token::isName)
                .map(token -> new Token(token.kind(), token.text(), 0))
                .distinct()
                .flatMap(token -> token.among(names).stream())
                .collect(Collectors.toSet());
        boolean showsRowIds =
                query.stream().anyMatch(token -> token.isName() && token.value().equalsIgnoreCase(RowIds.COLUMN));
        CalciteSchema root = CalciteSchema.createRootSchema(false, false);
        for (String name : mentioned) {
            Schema schema = tables.get(name).schema();
            root.add(name, new CatalogTable(name, showsRowIds ? schema.columns() : RowIds.visible(schema)));
        }
        long apart = mentioned.stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .distinct()
                .count();
        return new Catalog(root, new NameMatcher(query, apart < mentioned.size()));
    }

    @Override
    public @Nullable RelDataType getNamedType(SqlIdentifier name) {
        return name.isSimple() ? SqlTypes.named(name.getSimple()) : null;
    }
}
