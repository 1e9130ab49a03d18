package dev.basalt.sql.jdbc.boilerplate;

import java.sql.SQLException;

/** Refuses every move but to the next row. */
public abstract class ForwardResultSet extends ReadOnlyResultSet {
    protected ForwardResultSet() {}

    @Override
    public String getCursorName() throws SQLException {
        throw unsupported("a named cursor");
    }

    @Override
    public boolean isLast() throws SQLException {
        throw unsupported("scrolling through a result");
    }

    @Override
    public void beforeFirst() throws SQLException {
        throw unsupported("scrolling through a result");
    }

    @Override
    public void afterLast() throws SQLException {
        throw unsupported("scrolling through a result");
    }

    @Override
    public boolean first() throws SQLException {
        throw unsupported("scrolling through a result");
    }

    @Override
    public boolean last() throws SQLException {
        throw unsupported("scrolling through a result");
    }

    @Override
    public boolean absolute(int rows) throws SQLException {
        throw unsupported("scrolling through a result");
    }

    @Override
    public boolean relative(int rows) throws SQLException {
        throw unsupported("scrolling through a result");
    }

    @Override
    public boolean previous() throws SQLException {
        throw unsupported("scrolling through a result");
    }

    @Override
    public void setFetchDirection(int direction) throws SQLException {
        require(direction == FETCH_FORWARD, "scrolling through a result");
    }

    @Override
    public int getFetchDirection() {
        return FETCH_FORWARD;
    }

    @Override
    public int getType() {
        return TYPE_FORWARD_ONLY;
    }

    @Override
    public int getConcurrency() {
        return CONCUR_READ_ONLY;
    }

    @Override
    public boolean rowUpdated() {
        return false;
    }

    @Override
    public boolean rowInserted() {
        return false;
    }

    @Override
    public boolean rowDeleted() {
        return false;
    }

    @Override
    public int getHoldability() {
        return CLOSE_CURSORS_AT_COMMIT;
    }
}
