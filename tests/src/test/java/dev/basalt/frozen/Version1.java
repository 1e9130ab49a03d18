package dev.basalt.frozen;

import dev.basalt.model.ColumnType;
import dev.basalt.model.Schema;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What the store in {@code src/test/resources/format-1} holds, as formulas that use none of Basalt's code. Like that
 * store, they must never change.
 *
 * <p>It was written in three stages: {@link #BASE}, which was compacted or cooled and then tagged; {@link #FLUSHED}, which
 * lies in SSTables above that; and {@link #LOGGED}, which is only in the log.
 */
final class Version1 {
    static final int BASE = 0;
    static final int FLUSHED = 1;
    static final int LOGGED = 2;

    static final String TAG = "base";
    static final Instant WRITTEN = Instant.parse("2030-01-01T00:00:00Z");
    static final Instant EXPIRY = Instant.parse("2031-01-01T00:00:00Z");

    /** More than a vector of a stripe, and in an SSTable more than a partition of the index. */
    static final int ROWS = 1100;

    /** These have the same contents: in plain SSTables, in compressed ones, and in stripes. */
    static final List<String> BYTE_TABLES = List.of("plain", "zstd", "documents");

    /** Each column suits the encoding that it is named after, though the writer may relate two that have few values. */
    static final Schema ENCODINGS = Schema.builder()
            .column("line", ColumnType.LONG)
            .column("constant", ColumnType.BOOLEAN)
            .column("frame", ColumnType.INT)
            .column("runs", ColumnType.LONG)
            .column("dictionary", ColumnType.LONG)
            .column("patched", ColumnType.LONG)
            .column("divisor", ColumnType.LONG)
            .column("difference", ColumnType.LONG)
            .column("alp", ColumnType.DOUBLE)
            .column("shared", ColumnType.LONG)
            .column("lookup", ColumnType.LONG)
            .column("words", ColumnType.TEXT)
            .column("plain", ColumnType.BYTES)
            .column("fsst", ColumnType.TEXT)
            .column("front", ColumnType.TEXT)
            .column("zstd", ColumnType.TEXT)
            .key("line")
            .build();

    static final Schema TYPES = Schema.builder()
            .column("text", ColumnType.TEXT)
            .column("long", ColumnType.LONG)
            .column("boolean", ColumnType.BOOLEAN)
            .column("int", ColumnType.INT)
            .column("float", ColumnType.FLOAT)
            .column("double", ColumnType.DOUBLE)
            .column("decimal", ColumnType.DECIMAL)
            .column("money", ColumnType.decimal(9, 2))
            .column("wide", ColumnType.decimal(30, 4))
            .column("bytes", ColumnType.BYTES)
            .column("json", ColumnType.JSON)
            .column("date", ColumnType.DATE)
            .column("timestamp", ColumnType.TIMESTAMP)
            .column("timestamp9", ColumnType.TIMESTAMP_NANOS)
            .column("instant", ColumnType.INSTANT)
            .column("instant9", ColumnType.INSTANT_NANOS)
            .key("text", "long")
            .build();

    /** The tables {@code types} and {@code orders} gain this many rows at each stage. */
    static final int ROWS_A_STAGE = 40;

    private static final List<String> CITIES = List.of("Oslo", "Lima", "Pune", "Århus", "東京");

    record Entry(String value, Optional<Instant> expiry) {}

    private Version1() {}

    static String key(int i) {
        return "key/" + (10_000 + i);
    }

    static Entry entry(int i, int stage) {
        return new Entry(value(i, stage), i % 10 == 3 ? Optional.of(EXPIRY.plusMillis(i)) : Optional.empty());
    }

    private static String value(int i, int stage) {
        if (i == 77) {
            return ("large " + stage).repeat(5000);
        } else if (i % 200 == 9) {
            return i == 9 ? "" : "not JSON " + i;
        }
        return "{\"n\":" + i + ",\"stage\":" + stage + ",\"city\":\"" + city(i) + "\",\"order\":{\"total\":" + i % 90
                + "."
                + i % 10 + "0,\"shares\":[" + (i + 1) / 7.0 + "," + (i % 3 == 0 ? null : i % 4) + "]},\"paid\":"
                + (i % 2 == 0)
                + ",\"mixed\":" + (i % 2 == 0 ? "\"a\\n\"" : i) + (i % 150 == 5 ? ",\"rare\":1e3" : "")
                + " ".repeat(120) + "}";
    }

    /** A byte table, as it stood at the end of a stage. */
    static SortedMap<String, Entry> entries(int stage) {
        SortedMap<String, Entry> entries = new TreeMap<>();
        for (int i = 0; i < ROWS; i++) {
            int written = stage >= LOGGED && i % 100 == 77 ? LOGGED : stage >= FLUSHED && i % 25 == 2 ? FLUSHED : BASE;
            boolean goneAtFlush = i % 50 == 1 || (i >= 110 && i < 120);
            boolean goneInLog = i == 5 || (i >= 200 && i < 210) || i >= 1090;
            if (!(stage >= FLUSHED && goneAtFlush) && !(stage >= LOGGED && goneInLog)) {
                entries.put(key(i), entry(i, written));
            }
        }
        if (stage >= LOGGED) {
            entries.put(key(1093), entry(1093, LOGGED));
        }
        return entries;
    }

    static Object[] encodingsRow(int i) {
        Random random = new Random(scattered(i));
        long start = 60_000_000L * random.nextInt(1 << 20);
        int route = random.nextInt(200);
        byte[] noise = new byte[16 + i % 5];
        random.nextBytes(noise);
        return new Object[] {
            1000L * i + i * i % 11,
            true,
            i % 9 == 0 ? null : random.nextInt(1 << 14),
            scattered(i / 64),
            scattered(random.nextInt(7)),
            i % 100 == 7 ? scattered(i) : random.nextInt(1 << 12),
            start,
            start + random.nextInt(16),
            i == 13 ? Double.NaN : random.nextInt(1 << 16) / 100.0,
            scattered(route),
            scattered(route / 2),
            city(random.nextInt(5)),
            noise,
            (char) ('a' + i % 26) + "airfield" + (char) ('0' + random.nextInt(40)) + city(random.nextInt(5))
                    + "northern",
            Long.toHexString(scattered(i / 16)) + "/" + (char) ('a' + i % 16),
            i + Long.toHexString(scattered(i / 4)).repeat(8)
        };
    }

    static Object[] typesRow(int i) {
        long number = scattered(i);
        Instant instant = Instant.ofEpochSecond(number % 4_000_000_000L, 1000L * i);
        Object[] row = {
            "\0é" + (100 + i),
            number,
            i % 3 == 0,
            (int) (number >> 40),
            (i - 50) / 4f,
            i == 1 ? Double.NEGATIVE_INFINITY : number / 3.0,
            BigDecimal.valueOf(i == 2 ? 0 : number, i % 7),
            BigDecimal.valueOf(number % 1_000_000, 2),
            BigDecimal.valueOf(number, 4).multiply(BigDecimal.valueOf(999)),
            new byte[] {0, (byte) i, -1},
            "{\"i\": " + i + "}",
            LocalDate.ofEpochDay(number % 50_000),
            LocalDateTime.ofInstant(instant, ZoneOffset.UTC),
            LocalDateTime.ofInstant(instant.plusNanos(i), ZoneOffset.UTC),
            instant,
            instant.plusNanos(i)
        };
        row[2 + i % (row.length - 2)] = i % 3 == 0 ? null : row[2 + i % (row.length - 2)];
        return row;
    }

    /**
     * An order, as it reads at a stage. At first the columns are id, town, quantity and note. The second stage renames town
     * to city, widens quantity and drops note, and the third adds a new note.
     */
    static Object[] order(int i, int stage) {
        return switch (stage) {
            case BASE -> new Object[] {i, city(i), 3 * i, "old note " + i};
            case FLUSHED -> new Object[] {i, city(i), quantity(i)};
            default -> new Object[] {i, city(i), quantity(i), i < 2 * ROWS_A_STAGE ? null : "note " + i};
        };
    }

    private static long quantity(int i) {
        return i < ROWS_A_STAGE ? 3L * i : (long) i << 33;
    }

    static String city(int i) {
        return CITIES.get(i % CITIES.size());
    }

    private static long scattered(int i) {
        long mixed = (i + 1) * 0x9E3779B97F4A7C15L;
        return (mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L;
    }
}
