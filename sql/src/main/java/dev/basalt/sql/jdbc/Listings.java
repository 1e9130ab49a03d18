package dev.basalt.sql.jdbc;

import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Limits;
import dev.basalt.model.Schema;
import dev.basalt.report.IndexInfo;
import dev.basalt.sql.Session;
import dev.basalt.sql.model.TypeNames;
import java.sql.DatabaseMetaData;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The results of {@link DatabaseMetaData} that have rows. Tables lie in no catalog and no schema. */
final class Listings {
    private static final String TABLE = "TABLE";
    private static final String OF_TABLE = "TABLE_CAT TABLE_SCHEM TABLE_NAME ";
    private static final List<ColumnType> TYPES = List.of(
            ColumnType.BOOLEAN,
            ColumnType.INT,
            ColumnType.LONG,
            ColumnType.FLOAT,
            ColumnType.DOUBLE,
            ColumnType.DECIMAL,
            ColumnType.TEXT,
            ColumnType.JSON,
            ColumnType.BYTES,
            ColumnType.DATE,
            ColumnType.TIMESTAMP_NANOS,
            ColumnType.INSTANT_NANOS);

    private final Session session;
    private final List<String> tables;

    /** For the tables that a call's first three arguments choose. A null chooses any. */
    Listings(
            Session session,
            @Nullable String catalog,
            @Nullable String schema,
            @Nullable String table,
            boolean patterns) {
        this.session = session;
        boolean here = (catalog == null || catalog.isEmpty())
                && !matching(List.of(""), schema, true).isEmpty();
        tables = here ? matching(session.tables(), table, patterns) : List.of();
    }

    /** As in a statement, letter case counts only where it tells two names apart. */
    private static List<String> matching(List<String> names, @Nullable String wanted, boolean pattern) {
        if (wanted == null) {
            return names;
        }
        String regex = pattern ? regex(wanted) : Pattern.quote(wanted);
        List<String> exact = names.stream()
                .filter(Pattern.compile(regex, Pattern.DOTALL).asMatchPredicate())
                .toList();
        Pattern anyCase = Pattern.compile(regex, Pattern.DOTALL | Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
        return exact.isEmpty()
                ? names.stream().filter(anyCase.asMatchPredicate()).toList()
                : exact;
    }

    /** Each part between two % is matched once, at its first place, so that no pattern takes exponential time. */
    private static String regex(String like) {
        StringBuilder regex = new StringBuilder("(?>");
        for (int i = 0; i < like.length(); i = like.offsetByCodePoints(i, 1)) {
            boolean escaped = like.charAt(i) == '\\' && i + 1 < like.length();
            i += escaped ? 1 : 0;
            int c = like.codePointAt(i);
            regex.append(
                    !escaped && c == '%'
                            ? ")(?>.*?"
                            : !escaped && c == '_' ? "." : Pattern.quote(Character.toString(c)));
        }
        return regex.append("\\z)").toString();
    }

    static Listing tableTypes() {
        return new Listing("TABLE_TYPE").row().set("TABLE_TYPE", TABLE);
    }

    static Listing typeInfo() {
        Listing listing = new Listing("TYPE_NAME DATA_TYPE# PRECISION# LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS"
                + " NULLABLE# CASE_SENSITIVE? SEARCHABLE# UNSIGNED_ATTRIBUTE? FIXED_PREC_SCALE? AUTO_INCREMENT?"
                + " LOCAL_TYPE_NAME MINIMUM_SCALE# MAXIMUM_SCALE# SQL_DATA_TYPE# SQL_DATETIME_SUB# NUM_PREC_RADIX#");
        for (ColumnType type :
                TYPES.stream().sorted(Comparator.comparingInt(JdbcTypes::code)).toList()) {
            boolean decimal = type.kind() == ColumnType.Kind.DECIMAL;
            String quote = JdbcTypes.isNumber(type) || type.equals(ColumnType.BOOLEAN) ? null : "'";
            listing.row()
                    .set("TYPE_NAME", TypeNames.of(type))
                    .set("DATA_TYPE", JdbcTypes.code(type))
                    .set("PRECISION", JdbcTypes.precision(type))
                    .set("LITERAL_PREFIX", type.equals(ColumnType.BYTES) ? "X'" : quote)
                    .set("LITERAL_SUFFIX", quote)
                    .set("CREATE_PARAMS", decimal ? "precision,scale" : type.scale() > 0 ? "precision" : null)
                    .set("NULLABLE", DatabaseMetaData.typeNullable)
                    .set("CASE_SENSITIVE", JdbcTypes.isText(type))
                    .set(
                            "SEARCHABLE",
                            JdbcTypes.isText(type) ? DatabaseMetaData.typeSearchable : DatabaseMetaData.typePredBasic)
                    .set("UNSIGNED_ATTRIBUTE", false)
                    .set("FIXED_PREC_SCALE", false)
                    .set("AUTO_INCREMENT", false)
                    .set("MINIMUM_SCALE", 0)
                    .set("MAXIMUM_SCALE", decimal ? Limits.DECIMAL_DIGITS : type.scale())
                    .set("NUM_PREC_RADIX", 10);
        }
        return listing;
    }

    Listing tables(String @Nullable [] types) {
        Listing listing = new Listing(
                OF_TABLE + "TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME SELF_REFERENCING_COL_NAME REF_GENERATION");
        if (types == null || Arrays.stream(types).anyMatch(TABLE::equalsIgnoreCase)) {
            tables.forEach(table -> listing.row().set("TABLE_NAME", table).set("TABLE_TYPE", TABLE));
        }
        return listing;
    }

    Listing columns(@Nullable String pattern) {
        Listing listing = new Listing(OF_TABLE + "COLUMN_NAME DATA_TYPE# TYPE_NAME COLUMN_SIZE# BUFFER_LENGTH#"
                + " DECIMAL_DIGITS# NUM_PREC_RADIX# NULLABLE# REMARKS COLUMN_DEF SQL_DATA_TYPE# SQL_DATETIME_SUB#"
                + " CHAR_OCTET_LENGTH# ORDINAL_POSITION# IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE"
                + " SOURCE_DATA_TYPE# IS_AUTOINCREMENT IS_GENERATEDCOLUMN");
        for (String table : tables) {
            Schema schema = session.schema(table);
            for (String name :
                    matching(schema.columns().stream().map(Column::name).toList(), pattern, true)) {
                Column column = schema.column(name);
                describe(listing.row(), column)
                        .set("TABLE_NAME", table)
                        .set("NUM_PREC_RADIX", JdbcTypes.isNumber(column.type()) ? 10 : null)
                        .set(
                                "NULLABLE",
                                column.nullable() ? DatabaseMetaData.columnNullable : DatabaseMetaData.columnNoNulls)
                        .set("CHAR_OCTET_LENGTH", JdbcTypes.isText(column.type()) ? Limits.VALUE_BYTES : null)
                        .set("ORDINAL_POSITION", schema.indexOf(name) + 1)
                        .set("IS_NULLABLE", column.nullable() ? "YES" : "NO")
                        .set("IS_AUTOINCREMENT", "NO")
                        .set("IS_GENERATEDCOLUMN", "NO");
            }
        }
        return listing;
    }

    private static Listing describe(Listing listing, Column column) {
        ColumnType type = column.type();
        return listing.set("COLUMN_NAME", column.name())
                .set("DATA_TYPE", JdbcTypes.code(type))
                .set("TYPE_NAME", TypeNames.of(type))
                .set("COLUMN_SIZE", JdbcTypes.precision(type))
                .set("DECIMAL_DIGITS", type.equals(ColumnType.DECIMAL) ? null : type.scale());
    }

    Listing primaryKeys() {
        Listing listing = new Listing(OF_TABLE + "COLUMN_NAME KEY_SEQ# PK_NAME");
        for (String table : tables) {
            List<Column> key = session.schema(table).key();
            key.stream()
                    .sorted(Comparator.comparing(Column::name))
                    .forEach(column -> listing.row()
                            .set("TABLE_NAME", table)
                            .set("COLUMN_NAME", column.name())
                            .set("KEY_SEQ", key.indexOf(column) + 1)
                            .set("PK_NAME", keyName(table)));
        }
        return listing;
    }

    /** A table's first index is its key, in whose order the rows lie. */
    Listing indexes(boolean onlyUnique) {
        Listing listing = new Listing(OF_TABLE + "NON_UNIQUE? INDEX_QUALIFIER INDEX_NAME TYPE# ORDINAL_POSITION#"
                + " COLUMN_NAME ASC_OR_DESC CARDINALITY# PAGES# FILTER_CONDITION");
        for (String table : tables) {
            List<String> key =
                    session.schema(table).key().stream().map(Column::name).toList();
            addIndex(listing, new IndexInfo(keyName(table), table, key, true), DatabaseMetaData.tableIndexClustered);
            session.indexes(table).stream()
                    .filter(index -> index.unique() || !onlyUnique)
                    .sorted(Comparator.comparing(index -> !index.unique()))
                    .forEach(index -> addIndex(listing, index, DatabaseMetaData.tableIndexOther));
        }
        return listing;
    }

    private static void addIndex(Listing listing, IndexInfo index, short type) {
        index.columns()
                .forEach(column -> listing.row()
                        .set("TABLE_NAME", index.table())
                        .set("NON_UNIQUE", !index.unique())
                        .set("INDEX_NAME", index.name())
                        .set("TYPE", type)
                        .set("ORDINAL_POSITION", index.columns().indexOf(column) + 1)
                        .set("COLUMN_NAME", column)
                        .set("ASC_OR_DESC", "A"));
    }

    Listing rowIdentifiers() {
        Listing listing = new Listing(
                "SCOPE# COLUMN_NAME DATA_TYPE# TYPE_NAME COLUMN_SIZE# BUFFER_LENGTH# DECIMAL_DIGITS# PSEUDO_COLUMN#");
        for (String table : tables) {
            session.schema(table)
                    .key()
                    .forEach(column -> describe(listing.row(), column)
                            .set("SCOPE", DatabaseMetaData.bestRowSession)
                            .set("PSEUDO_COLUMN", DatabaseMetaData.bestRowNotPseudo));
        }
        return listing;
    }

    private static String keyName(String table) {
        return table + "_pkey";
    }
}
