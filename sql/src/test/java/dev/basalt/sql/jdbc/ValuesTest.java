package dev.basalt.sql.jdbc;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class ValuesTest extends Connected {
    private final TimeZone original = TimeZone.getDefault();

    @AfterEach
    void restoreZone() {
        TimeZone.setDefault(original);
    }

    /** The row that a value makes in a new column of this type. */
    private ResultSet stored(String type, Object value) throws SQLException {
        run(connection, "DROP TABLE IF EXISTS t; CREATE TABLE t (id INT PRIMARY KEY, v " + type + ")");
        PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (1, ?)");
        insert.setObject(1, value);
        insert.executeUpdate();
        return firstRow(connection, "SELECT v FROM t");
    }

    @Test
    void everyTypeComesBackAsItWent() throws SQLException {
        Map<String, Object> values = Map.of(
                "BOOLEAN",
                true,
                "INT",
                Integer.MIN_VALUE,
                "BIGINT",
                Long.MAX_VALUE,
                "REAL",
                0.1f,
                "DOUBLE",
                Double.NaN,
                "DECIMAL(30,2)",
                new BigDecimal("-1234567890123456789012.50"),
                "TEXT",
                "Tromsø 🌋",
                "DATE",
                LocalDate.of(1582, 10, 10),
                "TIMESTAMP",
                LocalDateTime.parse("1969-12-31T20:00:00.25"),
                "TIMESTAMPTZ(9)",
                OffsetDateTime.parse("2024-03-10T02:30:00.123456789Z"));
        for (Map.Entry<String, Object> entry : values.entrySet()) {
            ResultSet row = stored(entry.getKey(), entry.getValue());
            assertEquals(entry.getValue(), row.getObject(1));
            assertEquals(
                    entry.getValue().getClass().getName(), row.getMetaData().getColumnClassName(1));
        }
        UUID id = new UUID(-1, 2);
        assertEquals(id, stored("UUID", id).getObject(1, UUID.class));
        byte[] bytes = {0, -1};
        assertArrayEquals(
                bytes, stored("BYTEA", new ByteArrayInputStream(bytes)).getBytes(1));
        assertEquals("text", stored("TEXT", new StringReader("text")).getString(1));
    }

    @Test
    void aBatchKeepsWhatAReusedArrayHeld() throws SQLException {
        run(connection, "CREATE TABLE t (k BYTEA PRIMARY KEY)");
        PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?)");
        for (byte[] key = {'a'}; key[0] < 'c'; key[0]++) {
            insert.setBytes(1, key);
            insert.addBatch();
        }
        insert.executeBatch();
        assertEquals(
                List.of("a", "b"), lines(connection.createStatement().executeQuery("SELECT k FROM t ORDER BY k"), "k"));
    }

    @Test
    void gettersConvertWhatFits() throws SQLException {
        assertEquals(5, stored("DECIMAL(5,2)", 5).getByte(1));
        assertEquals(0.1, stored("DECIMAL(5,2)", new BigDecimal("0.1")).getDouble(1));
        assertEquals(1L << 62, stored("DOUBLE", 0x1p62).getLong(1));
        assertEquals(42, stored("TEXT", "42").getInt(1));
        assertTrue(stored("INT", 1).getBoolean(1));
        assertEquals(
                "2013-01-01 10:00:00+00",
                stored("TIMESTAMPTZ", Instant.parse("2013-01-01T10:00:00Z")).getString(1));
    }

    @Test
    void gettersRefuseToChangeAValue() throws SQLException {
        ResultSet large = stored("BIGINT", (1L << 53) + 1);
        List<Executable> getters = List.of(
                () -> large.getInt(1),
                () -> large.getShort(1),
                () -> large.getDouble(1),
                () -> large.getFloat(1),
                () -> large.getBoolean(1),
                () -> large.getDate(1),
                () -> stored("DOUBLE", 2.5).getLong(1),
                () -> stored("DOUBLE", Double.NaN).getBigDecimal(1),
                () -> stored("DOUBLE", 1e300).getFloat(1),
                () -> stored("TEXT", "1e999999999").getLong(1),
                () -> stored("TEXT", "1-2-3-4-5").getObject(1, UUID.class),
                () -> stored("BYTEA", new byte[] {-1}).getString(1),
                () -> stored("TIMESTAMP", LocalDateTime.of(2013, 1, 1, 10, 0)).getDate(1));
        getters.forEach(getter -> fails("22000", getter));
    }

    @Test
    void legacyTimesMeanTheSameInEveryZone() throws SQLException {
        Instant instant = Instant.parse("2024-11-03T06:30:00.000001Z");
        for (String zone : List.of("America/New_York", "Pacific/Kiritimati", "UTC")) {
            TimeZone.setDefault(TimeZone.getTimeZone(zone));
            for (String text : List.of("1969-12-31 20:00:00.25", "1000-01-01 00:00:01.5", "1880-06-01 12:00:00.5")) {
                ResultSet row = stored("TIMESTAMP", Timestamp.valueOf(text));
                assertEquals(text, row.getString(1));
                assertEquals(Timestamp.valueOf(text), row.getTimestamp(1));
            }
            ResultSet day = stored("DATE", Date.valueOf("2013-01-31"));
            assertEquals(LocalDate.of(2013, 1, 31), day.getObject(1));
            assertEquals(Date.valueOf("2013-01-31"), day.getDate(1));
            ResultSet moment = stored("TIMESTAMPTZ", Timestamp.from(instant));
            assertEquals(instant, moment.getObject(1, Instant.class));
            assertEquals(instant, moment.getTimestamp(1).toInstant());
        }
    }

    @Test
    void aTimeThatTheZoneSkippedIsNeverMoved() throws SQLException {
        TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
        LocalDateTime skipped = LocalDateTime.of(2024, 3, 10, 2, 30);
        ResultSet row = stored("TIMESTAMP", skipped);
        assertEquals(skipped, row.getObject(1));
        Calendar utc = Calendar.getInstance(TimeZone.getTimeZone("UTC"));
        assertEquals(skipped.toInstant(ZoneOffset.UTC), row.getTimestamp(1, utc).toInstant());
        fails("22000", () -> row.getTimestamp(1));
    }
}
