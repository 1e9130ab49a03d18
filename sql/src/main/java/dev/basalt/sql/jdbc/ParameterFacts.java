package dev.basalt.sql.jdbc;

import dev.basalt.model.ColumnType;
import dev.basalt.sql.jdbc.boilerplate.JdbcObject;
import dev.basalt.sql.model.TypeNames;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.util.List;

/** Describes a prepared statement's parameters. */
final class ParameterFacts extends JdbcObject implements ParameterMetaData {
    private final List<ColumnType> types;

    ParameterFacts(List<ColumnType> types) {
        this.types = types;
    }

    private ColumnType type(int index) throws SQLException {
        return types.get(Errors.checkIndex("parameter", index, types.size()));
    }

    @Override
    public int getParameterCount() {
        return types.size();
    }

    @Override
    public int getParameterType(int index) throws SQLException {
        return JdbcTypes.code(type(index));
    }

    @Override
    public String getParameterTypeName(int index) throws SQLException {
        return TypeNames.of(type(index));
    }

    @Override
    public String getParameterClassName(int index) throws SQLException {
        return JdbcTypes.className(type(index));
    }

    @Override
    public int getPrecision(int index) throws SQLException {
        return JdbcTypes.precision(type(index));
    }

    @Override
    public int getScale(int index) throws SQLException {
        return type(index).scale();
    }

    @Override
    public boolean isSigned(int index) throws SQLException {
        return JdbcTypes.isNumber(type(index));
    }

    @Override
    public int isNullable(int index) {
        return parameterNullableUnknown;
    }

    @Override
    public int getParameterMode(int index) {
        return parameterModeIn;
    }
}
