package dev.basalt.sql.compile;

import static java.util.Objects.requireNonNull;

import dev.basalt.model.ColumnType;
import dev.basalt.sql.expr.SqlTypes;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.ListScope;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlConformance;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlDelegatingConformance;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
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
    private final SharedColumns sharedColumns = new SharedColumns(this);

    Validator(Catalog catalog, Effort effort) {
        super(new Operators(), catalog, SqlTypes.FACTORY, CONFIG);
        this.effort = effort;
    }

    @Override
    protected void validateSelect(SqlSelect select, RelDataType targetRowType) {
        sharedColumns.spellOut(select);
        super.validateSelect(select, targetRowType);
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

    /** Calcite loses the frame of a window that builds on a named one. */
    @Override
    public SqlWindow resolveWindow(SqlNode node, SqlValidatorScope scope) {
        SqlWindow own = node instanceof SqlIdentifier name ? getWindowByName(name, scope) : (SqlWindow) node;
        SqlWindow whole = super.resolveWindow(node, scope);
        SqlParserPos position = own.getParserPosition();
        return own.getRefName() == null
                ? whole
                : SqlWindow.create(
                        null,
                        null,
                        whole.getPartitionList(),
                        whole.getOrderList(),
                        SqlLiteral.createBoolean(own.isRows(), position),
                        own.getLowerBound(),
                        own.getUpperBound(),
                        SqlLiteral.createBoolean(own.isAllowPartial(), position),
                        own.getExclude(),
                        position);
    }

    /** Checks the window apart from its function, so that any function takes any window. */
    @Override
    public void validateWindow(SqlNode window, SqlValidatorScope scope, @Nullable SqlCall call) {
        (window instanceof SqlCall ? window : resolveWindow(window, scope)).validate(this, scope);
        SqlParserPos position = window.getParserPosition();
        SqlWindow plain = SqlWindow.create(
                null,
                null,
                SqlNodeList.EMPTY,
                SqlNodeList.of(SqlLiteral.createBoolean(true, position)),
                SqlLiteral.createBoolean(false, position),
                null,
                null,
                null,
                position);
        super.validateWindow(plain, scope, call);
    }

    /** Within a larger expression in ORDER BY, a name means a column before it means an alias. */
    @Override
    protected void validateOrderList(SqlSelect select) {
        SqlNodeList order = select.getOrderList();
        SqlValidatorScope from = getWhereScope(select);
        for (int i = 0; order != null && i < order.size(); i++) {
            if (!(WindowCalls.withoutDirection(order.get(i)) instanceof SqlIdentifier)) {
                order.set(
                        i,
                        ColumnNames.replace(
                                order.get(i), from, (name, column) -> name.isSimple() ? column.identifier : name));
            }
        }
        super.validateOrderList(select);
    }

    @Override
    protected RelDataType validateSelectList(SqlNodeList items, SqlSelect select, RelDataType targetRowType) {
        for (int i = 0; isAggregate(select) && i < items.size(); i++) {
            items.set(i, withOuterColumnsMarked(items.get(i), select));
        }
        return super.validateSelectList(items, select, targetRowType);
    }

    @Override
    protected void validateHavingClause(SqlSelect select) {
        SqlNode having = select.getHaving();
        if (having != null) {
            select.setHaving(withOuterColumnsMarked(having, select));
        }
        super.validateHavingClause(select);
    }

    private SqlNode withOuterColumnsMarked(SqlNode node, SqlSelect select) {
        SelectScope from = requireNonNull(getRawSelectScope(select));
        boolean nested = SqlValidatorUtil.getEnclosingSelectScope(from.getParent()) != null
                || from.getParent() instanceof ListScope;
        return !nested
                ? node
                : ColumnNames.replace(
                        node,
                        from,
                        (name, column) -> from.getChildren().contains(column.namespace)
                                ? name
                                : ColumnNames.OUTER.createCall(name.getParserPosition(), name));
    }
}
