package dev.basalt.core.testing;

import dev.basalt.model.ColumnType;
import dev.basalt.model.Schema;
import java.math.BigDecimal;
import java.util.SplittableRandom;

/** A small table whose first {@link #ROWS} rows, as one stripe, use every encoding between them. */
public final class VariedTable {
    public static final int ROWS = 64;

    public static final Schema SCHEMA = Schema.builder()
            .column("city", ColumnType.TEXT)
            .column("id", ColumnType.INT)
            .column("runs", ColumnType.LONG)
            .column("few", ColumnType.LONG)
            .column("name", ColumnType.TEXT)
            .column("body", ColumnType.TEXT)
            .column("same", ColumnType.BOOLEAN)
            .column("price", ColumnType.decimal(9, 1))
            .column("share", ColumnType.DOUBLE)
            .column("packed", ColumnType.INT)
            .column("spiky", ColumnType.LONG)
            .column("start", ColumnType.LONG)
            .column("end", ColumnType.LONG)
            .column("route", ColumnType.INT)
            .column("length", ColumnType.LONG)
            .column("words", ColumnType.TEXT)
            .column("path", ColumnType.TEXT)
            .column("document", ColumnType.JSON)
            .key("city", "id")
            .build();

    private VariedTable() {}

    /** Rows are in key order. */
    public static Object[] row(int id) {
        SplittableRandom random = new SplittableRandom(id);
        long start = 1_000_000_000L * random.nextInt(1 << 16);
        int route = random.nextInt(12);
        return new Object[] {
            id < ROWS / 2 ? "Bergen-by-the-sea" : "Oslo-on-the-fjord",
            id,
            scattered(id / 16),
            scattered(random.nextInt(3)),
            id % 5 == 0 ? null : "name " + (char) ('0' + id),
            (char) ('0' + id) + Long.toHexString(scattered(id / 8)).repeat(4),
            true,
            BigDecimal.valueOf(random.nextInt(64), 1),
            random.nextInt(1 << 12) / 1000.0,
            random.nextInt(1 << 16),
            id % 30 == 7 ? scattered(id) : random.nextInt(1 << 16),
            start,
            start + random.nextInt(16),
            (int) scattered(route),
            scattered(route / 2),
            (id % 2 == 0 ? "northern" : "southern") + (char) ('0' + id) + "airfield",
            (char) ('a' + id / 8) + "/folder/" + (char) ('0' + id),
            id == 3 ? "7" : document(id)
        };
    }

    /** Long enough for splitting to pay, even in so few rows. */
    private static String document(int id) {
        return "{\"n\":" + id + ",\"at\":[" + id / 4.0 + "," + (id % 3 == 0 ? null : id % 4 / 3.0) + "],\"text\":\"a\\n"
                + id % 3 + (id == 5 ? "\",\"rare\":\"" : "") + "\"" + " ".repeat(160) + "}";
    }

    private static long scattered(int seed) {
        return new SplittableRandom(seed).nextLong();
    }
}
