package dev.basalt.sql.jdbc;

import dev.basalt.model.Limits;
import dev.basalt.sql.jdbc.boilerplate.JdbcObject;
import dev.basalt.sql.model.SqlState;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns what a caller binds into the classes that columns hold. What can change later is copied. */
final class ParameterValues {
    /** One more than a value can hold, so that an endless stream is refused and never cut short. */
    private static final int MOST_READ = Limits.VALUE_BYTES + 1;

    private ParameterValues() {}

    static @Nullable Object of(@Nullable Object value) throws SQLException {
        return switch (value) {
            case null -> null;
            case Long _, Integer _, String _, Double _, Boolean _, BigDecimal _, Float _ -> value;
            case Instant _, LocalDate _, LocalDateTime _ -> value;
            case byte[] bytes -> bytes.clone();
            case Short _, Byte _ -> ((Number) value).intValue();
            case BigInteger whole -> new BigDecimal(whole);
            case OffsetDateTime time -> time.toInstant();
            case ZonedDateTime time -> time.toInstant();
            case UUID _, Character _, CharSequence _, LocalTime _ -> value.toString();
            case Enum<?> constant -> constant.name();
            case InputStream bytes -> read(bytes, MOST_READ);
            case Reader text -> read(text, MOST_READ);
            case Blob blob -> read(blob.getBinaryStream(), MOST_READ);
            case Clob clob -> read(clob.getCharacterStream(), MOST_READ);
            default -> throw JdbcObject.unsupported("a parameter of " + value.getClass());
        };
    }

    static byte[] read(InputStream stream, long length) throws SQLException {
        try {
            byte[] bytes = stream.readNBytes((int) Math.min(length, MOST_READ));
            checkFits(bytes.length);
            return bytes;
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    static String read(Reader reader, long length) throws SQLException {
        StringBuilder text = new StringBuilder();
        char[] buffer = new char[(int) Math.min(length, 8 << 10)];
        try {
            while (text.length() < length) {
                int count = reader.read(buffer, 0, (int) Math.min(buffer.length, length - text.length()));
                if (count < 0) {
                    break;
                }
                checkFits(text.length() + count);
                text.append(buffer, 0, count);
            }
        } catch (IOException e) {
            throw unreadable(e);
        }
        return text.toString();
    }

    private static void checkFits(int length) throws SQLException {
        if (length >= MOST_READ) {
            throw Errors.of(SqlState.LIMIT, "a parameter is over the limit of " + (Limits.VALUE_BYTES >> 20) + " MiB");
        }
    }

    private static SQLException unreadable(IOException cause) {
        return Errors.of(SqlState.BAD_VALUE, "cannot read a parameter: " + cause.getMessage(), cause);
    }
}
