package dev.basalt.sql.compile;

import dev.basalt.model.Column;
import dev.basalt.sql.expr.SqlTypes;
import java.util.List;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.impl.AbstractTable;

/** A table as a query sees it. It refers to no snapshot, so a plan can be kept. */
public final class CatalogTable extends AbstractTable {
    private final String name;
    private final List<Column> columns;

    CatalogTable(String name, List<Column> columns) {
        this.name = name;
        this.columns = columns;
    }

    public static CatalogTable of(TableScan scan) {
        return scan.getTable().unwrapOrThrow(CatalogTable.class);
    }

    public String name() {
        return name;
    }

    /** One for each field of a scan. Those that the table lacks are JSON fields, which a scan knows by name. */
    public List<Column> columns() {
        return columns;
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory factory) {
        RelDataTypeFactory.Builder row = factory.builder();
        columns.forEach(column -> row.add(column.name(), SqlTypes.toSql(column.type(), column.nullable())));
        return row.build();
    }
}
