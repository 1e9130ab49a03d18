package dev.basalt.sql.compile;

import dev.basalt.model.ColumnType;
import dev.basalt.model.SchemaException;
import dev.basalt.sql.expr.SqlTypes;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.model.StatementException;
import dev.basalt.sql.parse.Parser;
import dev.basalt.sql.parse.Source;
import dev.basalt.sql.parse.Token;
import dev.basalt.sql.table.Tables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.jspecify.annotations.Nullable;

/**
 * A query that has been checked and planned against some schemas. Any number of threads may share it.
 *
 * @param written the query before anything in it was moved
 * @param parameterPlaces for each parameter of {@code rel}, its place among those of the whole statement
 * @param parameterTypes what the query implies, by those places
 */
public record CompiledQuery(
        RelNode rel,
        RelNode written,
        List<String> names,
        List<Boolean> nullable,
        List<Integer> parameterPlaces,
        Map<Integer, ColumnType> parameterTypes,
        QueryText text) {

    /** Compiles some of a statement's tokens, or tokens made from them. */
    public static CompiledQuery compile(Parser.Parsed statement, List<Token> query, Tables tables) {
        QueryText text = new QueryText(statement.source(), query);
        SqlNode parsed = Normalizer.normalize(text.parse(), text);
        Catalog catalog = Catalog.of(tables, query);
        Effort effort = new Effort(query.size());
        Validator validator = new Validator(catalog, effort);
        RelOptCluster cluster =
                RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), SqlTypes.REX_BUILDER);
        cluster.setMetadataQuerySupplier(NoMetadata::new);
        try {
            SqlNode valid = validator.validate(parsed);
            RelRoot root = new Converter(validator, catalog, cluster, text, effort).convertQuery(valid, false, true);
            List<Integer> places = text.tokens().stream()
                    .filter(token -> token.is("?"))
                    .map(token -> Collections.binarySearch(statement.parameters(), token.start()))
                    .toList();
            List<RelDataTypeField> fields = root.validatedRowType.getFieldList();
            RelNode written = root.project();
            return new CompiledQuery(
                    Optimizer.optimize(written),
                    written,
                    fields.stream().map(CompiledQuery::nameOf).toList(),
                    fields.stream().map(field -> field.getType().isNullable()).toList(),
                    places,
                    places.isEmpty() ? Map.of() : parameterTypes(valid, validator, places),
                    text);
        } catch (RuntimeException e) {
            // Calcite wraps what is thrown while it converts a call.
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof CalciteContextException refusal) {
                    throw catalog.withKnownNames(text.explain(refusal, SqlState.INVALID));
                }
            }
            throw e;
        }
    }

    private static String nameOf(RelDataTypeField field) {
        return field.getName().startsWith("EXPR$") ? "column" + (field.getIndex() + 1) : field.getName();
    }

    private static Map<Integer, ColumnType> parameterTypes(SqlNode query, Validator validator, List<Integer> places) {
        Map<Integer, ColumnType> types = new HashMap<>();
        query.accept(new SqlBasicVisitor<@Nullable Void>() {
            @Override
            public @Nullable Void visit(SqlDynamicParam parameter) {
                RelDataType type = validator.getValidatedNodeTypeIfKnown(parameter);
                if (type != null && !type.equals(validator.getUnknownType())) {
                    types.put(places.get(parameter.getIndex()), SqlTypes.toColumn(type));
                }
                return null;
            }
        });
        return types;
    }

    /** The column type that some tokens name. */
    public static ColumnType type(Source source, List<Token> name) {
        List<Token> query = new ArrayList<>(name.getFirst().standIns("SELECT CAST(NULL AS"));
        query.addAll(name);
        query.addAll(name.getLast().standIns(")"));
        SqlCall cast = (SqlCall) ((SqlSelect) new QueryText(source, query).parse())
                .getSelectList()
                .getFirst();
        try {
            return SqlTypes.toColumn((SqlDataTypeSpec) cast.operand(1));
        } catch (StatementException e) {
            throw source.error(name.getFirst(), e.state(), e.reason());
        } catch (SchemaException e) {
            throw source.error(name.getFirst(), SqlState.INVALID, String.valueOf(e.getMessage()));
        }
    }
}
