package dev.basalt.sql.compile;

import dev.basalt.model.ColumnType;
import dev.basalt.sql.expr.SqlTypes;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.validate.SqlConformance;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlDelegatingConformance;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/** Calcite's validator, as lenient as PostgreSQL. */
final class Validator extends SqlValidatorImpl {
    static final SqlConformance CONFORMANCE = new SqlDelegatingConformance(SqlConformanceEnum.LENIENT) {
        @Override
        public boolean shouldConvertRaggedUnionTypesToVarying() {
            return true;
        }

        @Override
        public boolean allowGeometry() {
            return false;
        }

        @Override
        public boolean allowExtend() {
            return false;
        }

        @Override
        public boolean isSupportedDualTable() {
            return false;
        }
    };

    private static final SqlValidator.Config CONFIG = SqlValidator.Config.DEFAULT
            .withConformance(CONFORMANCE)
            .withIdentifierExpansion(true)
            .withDefaultNullCollation(NullCollation.HIGH);

    private final Effort effort;

    Validator(Catalog catalog, Effort effort) {
        super(new Operators(), catalog, SqlTypes.FACTORY, CONFIG);
        this.effort = effort;
    }

    /** A parameter that nothing gives a type counts as text. */
    @Override
    protected void inferUnknownTypes(RelDataType inferred, SqlValidatorScope scope, SqlNode node) {
        effort.step();
        boolean open = node instanceof SqlDynamicParam && inferred.equals(unknownType);
        RelDataType known = open ? getValidatedNodeTypeIfKnown(node) : inferred;
        super.inferUnknownTypes(
                open && (known == null || known.equals(unknownType)) ? SqlTypes.toSql(ColumnType.TEXT, true) : known,
                scope,
                node);
    }

    /** Calcite forgets that a frame may be empty, and would then drop a test for null. */
    @Override
    public RelDataType deriveType(SqlValidatorScope scope, SqlNode node) {
        effort.step();
        RelDataType type = super.deriveType(scope, node);
        if (node.getKind() == SqlKind.OVER && !type.isNullable()) {
            type = typeFactory.createTypeWithNullability(type, true);
            setValidatedNodeType(node, type);
        }
        return type;
    }

    /** Checks the window apart from its function, so that any function takes any window. */
    @Override
    public void validateWindow(SqlNode window, SqlValidatorScope scope, @Nullable SqlCall call) {
        if (call != null) {
            (window instanceof SqlCall ? window : resolveWindow(window, scope)).validate(this, scope);
            // What Calcite does on seeing the call would refuse it for having no window.
            call.getOperator().validateCall(call, this, scope, scope.getOperandScope(call));
        }
    }
}
