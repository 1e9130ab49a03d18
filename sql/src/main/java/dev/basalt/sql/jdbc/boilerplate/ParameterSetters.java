package dev.basalt.sql.jdbc.boilerplate;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** Leads the setter of each type to {@link #setObject(int, Object)}. The statement casts values where it must. */
public interface ParameterSetters extends PreparedStatement {
    @Override
    default void setNull(int index, int sqlType) throws SQLException {
        setObject(index, null);
    }

    @Override
    default void setBoolean(int index, boolean value) throws SQLException {
        setObject(index, value);
    }

    @Override
    default void setByte(int index, byte value) throws SQLException {
        setObject(index, value);
    }

    @Override
    default void setShort(int index, short value) throws SQLException {
        setObject(index, value);
    }

    @Override
    default void setInt(int index, int value) throws SQLException {
        setObject(index, value);
    }

    @Override
    default void setLong(int index, long value) throws SQLException {
        setObject(index, value);
    }

    @Override
    default void setFloat(int index, float value) throws SQLException {
        setObject(index, value);
    }

    @Override
    default void setDouble(int index, double value) throws SQLException {
        setObject(index, value);
    }

    @Override
    default void setBigDecimal(int index, @Nullable BigDecimal value) throws SQLException {
        setObject(index, value);
    }

    @Override
    default void setString(int index, @Nullable String value) throws SQLException {
        setObject(index, value);
    }

    @Override
    default void setBytes(int index, byte @Nullable [] value) throws SQLException {
        setObject(index, value);
    }

    @Override
    default void setDate(int index, @Nullable Date value) throws SQLException {
        setObject(index, value);
    }

    @Override
    default void setTime(int index, @Nullable Time value) throws SQLException {
        setObject(index, value);
    }

    @Override
    default void setTimestamp(int index, @Nullable Timestamp value) throws SQLException {
        setObject(index, value);
    }

    @Override
    default void setAsciiStream(int index, @Nullable InputStream value, int length) throws SQLException {
        setCharacterStream(index, value == null ? null : new InputStreamReader(value, US_ASCII), length);
    }

    @Deprecated
    @Override
    default void setUnicodeStream(int index, @Nullable InputStream value, int length) throws SQLException {
        throw JdbcObject.unsupported("setUnicodeStream");
    }

    @Override
    default void setBinaryStream(int index, @Nullable InputStream value, int length) throws SQLException {
        setBinaryStream(index, value, (long) length);
    }

    @Override
    default void setObject(int index, @Nullable Object value, int sqlType) throws SQLException {
        setObject(index, value);
    }

    @Override
    default void setCharacterStream(int index, @Nullable Reader value, int length) throws SQLException {
        setCharacterStream(index, value, (long) length);
    }

    @Override
    default void setRef(int index, @Nullable Ref value) throws SQLException {
        throw JdbcObject.unsupported("setRef");
    }

    @Override
    default void setBlob(int index, @Nullable Blob value) throws SQLException {
        setObject(index, value);
    }

    @Override
    default void setClob(int index, @Nullable Clob value) throws SQLException {
        setObject(index, value);
    }

    @Override
    default void setArray(int index, @Nullable Array value) throws SQLException {
        throw JdbcObject.unsupported("setArray");
    }

    @Override
    default void setTime(int index, @Nullable Time value, Calendar calendar) throws SQLException {
        throw JdbcObject.unsupported("setTime with a calendar");
    }

    @Override
    default void setNull(int index, int sqlType, String typeName) throws SQLException {
        setObject(index, null);
    }

    @Override
    default void setURL(int index, @Nullable URL value) throws SQLException {
        throw JdbcObject.unsupported("setURL");
    }

    @Override
    default void setRowId(int index, @Nullable RowId value) throws SQLException {
        throw JdbcObject.unsupported("setRowId");
    }

    @Override
    default void setNString(int index, @Nullable String value) throws SQLException {
        setObject(index, value);
    }

    @Override
    default void setNCharacterStream(int index, @Nullable Reader value, long length) throws SQLException {
        setCharacterStream(index, value, length);
    }

    @Override
    default void setNClob(int index, @Nullable NClob value) throws SQLException {
        setObject(index, value);
    }

    @Override
    default void setClob(int index, @Nullable Reader value, long length) throws SQLException {
        setCharacterStream(index, value, length);
    }

    @Override
    default void setBlob(int index, @Nullable InputStream value, long length) throws SQLException {
        setBinaryStream(index, value, length);
    }

    @Override
    default void setNClob(int index, @Nullable Reader value, long length) throws SQLException {
        setCharacterStream(index, value, length);
    }

    @Override
    default void setSQLXML(int index, @Nullable SQLXML value) throws SQLException {
        throw JdbcObject.unsupported("setSQLXML");
    }

    @Override
    default void setAsciiStream(int index, @Nullable InputStream value, long length) throws SQLException {
        setCharacterStream(index, value == null ? null : new InputStreamReader(value, US_ASCII), length);
    }

    @Override
    default void setAsciiStream(int index, @Nullable InputStream value) throws SQLException {
        setCharacterStream(index, value == null ? null : new InputStreamReader(value, US_ASCII));
    }

    @Override
    default void setBinaryStream(int index, @Nullable InputStream value) throws SQLException {
        setObject(index, value);
    }

    @Override
    default void setCharacterStream(int index, @Nullable Reader value) throws SQLException {
        setObject(index, value);
    }

    @Override
    default void setNCharacterStream(int index, @Nullable Reader value) throws SQLException {
        setObject(index, value);
    }

    @Override
    default void setClob(int index, @Nullable Reader value) throws SQLException {
        setObject(index, value);
    }

    @Override
    default void setBlob(int index, @Nullable InputStream value) throws SQLException {
        setObject(index, value);
    }

    @Override
    default void setNClob(int index, @Nullable Reader value) throws SQLException {
        setObject(index, value);
    }

    @Override
    default void setObject(int index, @Nullable Object value, SQLType sqlType, int scaleOrLength) throws SQLException {
        setObject(index, value, sqlType.getVendorTypeNumber(), scaleOrLength);
    }

    @Override
    default void setObject(int index, @Nullable Object value, SQLType sqlType) throws SQLException {
        setObject(index, value);
    }
}
