package dev.basalt.bench.suite;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** The tables in the folder of real data, each as a query for DuckDB that gives its rows in key order. */
enum RealTable {
    /** Three million flights of five columns, keyed by row number. */
    TRIPS("id"),
    /** The 336,776 flights from New York in 2013, of 19 columns. */
    FLIGHTS("time_hour", "carrier", "flight"),
    WEATHER("origin", "time_hour"),
    PLANES("tailnum"),
    AIRPORTS("faa"),
    AIRLINES("carrier"),
    US_AIRPORTS("iata"),
    /** A web server's log. */
    REQUESTS("line"),
    /** GeoJSON documents, with a column for each property and coordinate. */
    EARTHQUAKES("id");

    static final String FOLDER_VARIABLE = "BASALT_DATA";

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> key;

    RealTable(String... key) {
        this.key = List.of(key);
    }

    List<String> key() {
        return key;
    }

    /** Selects the first {@code limit} rows. */
    String query(int limit) {
        return "SELECT * FROM (" + unordered() + ") ORDER BY " + String.join(", ", key) + " LIMIT " + limit;
    }

    private String unordered() {
        return switch (this) {
            case TRIPS ->
                "SELECT file_row_number AS id, date::TIMESTAMP AS date, delay::INT AS delay, distance::INT AS distance,"
                        + " origin, destination FROM read_parquet(" + file("flights_3m.parquet")
                        + ", file_row_number = true)";
            case FLIGHTS -> csv("nyc_flights", "NA", "time_hour");
            case WEATHER -> csv("nyc_weather", "NA", "time_hour");
            case PLANES -> csv("nyc_planes", "NA", "");
            case AIRPORTS -> csv("nyc_airports", "NA", "");
            case AIRLINES -> csv("nyc_airlines", "NA", "");
            case US_AIRPORTS -> csv("us_airports", "NA", "");
            case REQUESTS -> csv("apache_access", "-", "time");
            case EARTHQUAKES ->
                "SELECT * REPLACE (tz::INT AS tz) FROM (SELECT id, unnest(properties), geometry.coordinates[1] AS longitude,"
                        + " geometry.coordinates[2] AS latitude, geometry.coordinates[3] AS depth FROM read_json("
                        + file("earthquakes.jsonl.gz") + "))";
        };
    }

    private static String csv(String name, String nullText, String timeColumn) {
        return "SELECT * FROM read_csv(" + file(name + ".csv.gz") + ", nullstr = '" + nullText
                + "', sample_size = -1, auto_type_candidates = ['INTEGER', 'DOUBLE', 'VARCHAR']"
                + (timeColumn.isEmpty() ? ")" : ", types = {'" + timeColumn + "': 'TIMESTAMP'})");
    }

    private static String file(String name) {
        return literal(Path.of(System.getenv(FOLDER_VARIABLE), name));
    }

    /** A path as SQL text. */
    static String literal(Path path) {
        return "'" + path.toString().replace("'", "''") + "'";
    }

    /** The table's name in queries. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
