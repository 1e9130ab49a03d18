package dev.basalt.sql.jdbc;

import dev.basalt.model.Limits;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.RowIdLifetime;
import java.util.Set;

/** The answers of {@link DatabaseMetaData} that never change. What is not named here is false, zero or empty. */
final class FixedFacts {
    static final Set<String> TRUE = Set.of(
            "allTablesAreSelectable",
            "nullPlusNonNullIsNull",
            "nullsAreSortedHigh",
            "storesMixedCaseIdentifiers",
            "supportsAlterTableWithAddColumn",
            "supportsAlterTableWithDropColumn",
            "supportsBatchUpdates",
            "supportsColumnAliasing",
            "supportsCorrelatedSubqueries",
            "supportsDataManipulationTransactionsOnly",
            "supportsExpressionsInOrderBy",
            "supportsFullOuterJoins",
            "supportsGroupBy",
            "supportsGroupByBeyondSelect",
            "supportsGroupByUnrelated",
            "supportsLikeEscapeClause",
            "supportsLimitedOuterJoins",
            "supportsMinimumSQLGrammar",
            "supportsMixedCaseQuotedIdentifiers",
            "supportsMultipleResultSets",
            "supportsMultipleTransactions",
            "supportsNonNullableColumns",
            "supportsOpenStatementsAcrossCommit",
            "supportsOpenStatementsAcrossRollback",
            "supportsOrderByUnrelated",
            "supportsOuterJoins",
            "supportsSubqueriesInComparisons",
            "supportsSubqueriesInExists",
            "supportsSubqueriesInIns",
            "supportsSubqueriesInQuantifieds",
            "supportsTableCorrelationNames",
            "supportsTransactions",
            "supportsUnion",
            "supportsUnionAll",
            "usesLocalFiles");

    private FixedFacts() {}

    static Object answer(Method method) {
        Class<?> type = method.getReturnType();
        return switch (method.getName()) {
            case "getDatabaseProductName", "getDriverName" -> "Basalt";
            case "getDatabaseProductVersion", "getDriverVersion" ->
                BasaltDriver.MAJOR_VERSION + "." + BasaltDriver.MINOR_VERSION;
            case "getDatabaseMajorVersion", "getDriverMajorVersion" -> BasaltDriver.MAJOR_VERSION;
            case "getDatabaseMinorVersion", "getDriverMinorVersion" -> BasaltDriver.MINOR_VERSION;
            case "getJDBCMajorVersion" -> 4;
            case "getJDBCMinorVersion" -> 3;
            case "getIdentifierQuoteString" -> "\"";
            case "getSearchStringEscape" -> "\\";
            case "getSQLKeywords" -> "EXPLAIN,ILIKE,LIMIT,OFFSET";
            case "getCatalogSeparator" -> ".";
            case "getCatalogTerm" -> "catalog";
            case "getSchemaTerm" -> "schema";
            case "getProcedureTerm" -> "procedure";
            case "getMaxTableNameLength", "getMaxColumnNameLength" -> Limits.NAME_CHARACTERS;
            case "getMaxColumnsInTable" -> Limits.COLUMNS;
            case "getMaxIndexLength" -> Limits.KEY_BYTES;
            case "getMaxRowSize" -> Limits.VALUE_BYTES;
            case "getDefaultTransactionIsolation" -> Connection.TRANSACTION_SERIALIZABLE;
            case "getResultSetHoldability" -> ResultSet.CLOSE_CURSORS_AT_COMMIT;
            case "getSQLStateType" -> DatabaseMetaData.sqlStateSQL;
            case "getRowIdLifetime" -> RowIdLifetime.ROWID_UNSUPPORTED;
            case "getMaxLogicalLobSize" -> 0L;
            default -> type == boolean.class ? TRUE.contains(method.getName()) : type == int.class ? 0 : "";
        };
    }

    /** The header, as {@link Listing} takes it, for things of which a store has none. */
    static String emptyListing(String method) {
        return switch (method) {
            case "getCatalogs" -> "TABLE_CAT";
            case "getSchemas" -> "TABLE_SCHEM TABLE_CATALOG";
            case "getImportedKeys", "getExportedKeys", "getCrossReference" ->
                "PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME"
                        + " FKCOLUMN_NAME KEY_SEQ# UPDATE_RULE# DELETE_RULE# FK_NAME PK_NAME DEFERRABILITY#";
            case "getProcedures" ->
                "PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME RESERVED1 RESERVED2 RESERVED3 REMARKS PROCEDURE_TYPE#"
                        + " SPECIFIC_NAME";
            case "getProcedureColumns" ->
                "PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME COLUMN_NAME COLUMN_TYPE# DATA_TYPE# TYPE_NAME PRECISION#"
                        + " LENGTH# SCALE# RADIX# NULLABLE# REMARKS COLUMN_DEF SQL_DATA_TYPE# SQL_DATETIME_SUB#"
                        + " CHAR_OCTET_LENGTH# ORDINAL_POSITION# IS_NULLABLE SPECIFIC_NAME";
            case "getFunctions" -> "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS FUNCTION_TYPE# SPECIFIC_NAME";
            case "getFunctionColumns" ->
                "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME COLUMN_NAME COLUMN_TYPE# DATA_TYPE# TYPE_NAME PRECISION#"
                        + " LENGTH# SCALE# RADIX# NULLABLE# REMARKS CHAR_OCTET_LENGTH# ORDINAL_POSITION# IS_NULLABLE"
                        + " SPECIFIC_NAME";
            case "getTablePrivileges" -> "TABLE_CAT TABLE_SCHEM TABLE_NAME GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE";
            case "getColumnPrivileges" ->
                "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE";
            case "getVersionColumns" ->
                "SCOPE# COLUMN_NAME DATA_TYPE# TYPE_NAME COLUMN_SIZE# BUFFER_LENGTH# DECIMAL_DIGITS# PSEUDO_COLUMN#";
            case "getPseudoColumns" ->
                "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE# COLUMN_SIZE# DECIMAL_DIGITS# NUM_PREC_RADIX#"
                        + " COLUMN_USAGE REMARKS CHAR_OCTET_LENGTH# IS_NULLABLE";
            case "getUDTs" -> "TYPE_CAT TYPE_SCHEM TYPE_NAME CLASS_NAME DATA_TYPE# REMARKS BASE_TYPE#";
            case "getSuperTypes" -> "TYPE_CAT TYPE_SCHEM TYPE_NAME SUPERTYPE_CAT SUPERTYPE_SCHEM SUPERTYPE_NAME";
            case "getSuperTables" -> "TABLE_CAT TABLE_SCHEM TABLE_NAME SUPERTABLE_NAME";
            case "getAttributes" ->
                "TYPE_CAT TYPE_SCHEM TYPE_NAME ATTR_NAME DATA_TYPE# ATTR_TYPE_NAME ATTR_SIZE# DECIMAL_DIGITS#"
                        + " NUM_PREC_RADIX# NULLABLE# REMARKS ATTR_DEF SQL_DATA_TYPE# SQL_DATETIME_SUB#"
                        + " CHAR_OCTET_LENGTH# ORDINAL_POSITION# IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE"
                        + " SOURCE_DATA_TYPE#";
            case "getClientInfoProperties" -> "NAME MAX_LEN# DEFAULT_VALUE DESCRIPTION";
            default -> "";
        };
    }
}
