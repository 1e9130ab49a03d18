package dev.basalt.formats.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.formats.binary.Plain;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;

/** The rows that the JSON twin of one of Arrow's integration files describes, as {@link Plain} values. */
final class Twin {
    private final Object root;

    Twin(Path path) throws IOException {
        try (InputStream in = new GZIPInputStream(Files.newInputStream(path))) {
            root = Plain.json(new String(in.readAllBytes(), UTF_8));
        }
    }

    List<Object> rows() {
        List<?> fields = list(get(root, "schema"), "fields");
        List<Object> rows = new ArrayList<>();
        for (Object batch : list(root, "batches")) {
            for (int row = 0; row < whole(get(batch, "count")); row++) {
                int index = row;
                rows.add(IntStream.range(0, fields.size())
                        .mapToObj(
                                i -> value(fields.get(i), list(batch, "columns").get(i), index))
                        .toList());
            }
        }
        return rows;
    }

    private static Object get(Object object, String name) {
        return ((Map<?, ?>) object).get(name);
    }

    private static List<?> list(Object object, String name) {
        return (List<?>) get(object, name);
    }

    private static long whole(Object number) {
        return new BigDecimal(number.toString()).longValueExact();
    }

    private static int at(Object column, String buffer, int index) {
        return (int) whole(list(column, buffer).get(index));
    }

    private static boolean isNull(Object column, int index) {
        return get(column, "VALIDITY") != null && at(column, "VALIDITY", index) == 0;
    }

    private Object value(Object field, Object column, int index) {
        Object encoding = get(field, "dictionary");
        if (encoding == null || isNull(column, index)) {
            return direct(field, column, index);
        }
        Object dictionary = list(root, "dictionaries").stream()
                .filter(each -> get(each, "id").equals(get(encoding, "id")))
                .findFirst()
                .orElseThrow();
        return direct(field, list(get(dictionary, "data"), "columns").getFirst(), at(column, "DATA", index));
    }

    private Object child(Object field, Object column, int child, int index) {
        return value(
                list(field, "children").get(child), list(column, "children").get(child), index);
    }

    private List<Object> items(Object field, Object column, int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(item -> child(field, column, 0, item))
                .toList();
    }

    private Object direct(Object field, Object column, int index) {
        if (isNull(column, index)) {
            return null;
        }
        Object type = get(field, "type");
        return switch ((String) get(type, "name")) {
            case "null" -> null;
            case "list", "largelist" ->
                items(field, column, at(column, "OFFSET", index), at(column, "OFFSET", index + 1));
            case "listview", "largelistview" ->
                items(
                        field,
                        column,
                        at(column, "OFFSET", index),
                        at(column, "OFFSET", index) + at(column, "SIZE", index));
            case "fixedsizelist" ->
                items(
                        field,
                        column,
                        index * (int) whole(get(type, "listSize")),
                        (index + 1) * (int) whole(get(type, "listSize")));
            case "map" -> {
                Map<Object, Object> map = new HashMap<>();
                for (Object entry :
                        items(field, column, at(column, "OFFSET", index), at(column, "OFFSET", index + 1))) {
                    List<?> pair = new ArrayList<>(((Map<?, ?>) entry).values());
                    map.put(pair.get(0), pair.get(1));
                }
                yield map;
            }
            case "struct" -> {
                Map<Object, Object> members = new LinkedHashMap<>();
                for (int i = 0; i < list(field, "children").size(); i++) {
                    members.put(get(list(field, "children").get(i), "name"), child(field, column, i, index));
                }
                yield members;
            }
            case "union" ->
                child(
                        field,
                        column,
                        list(type, "typeIds").indexOf(list(column, "TYPE_ID").get(index)),
                        get(type, "mode").equals("DENSE") ? at(column, "OFFSET", index) : index);
            case "runendencoded" ->
                child(
                        field,
                        column,
                        1,
                        IntStream.iterate(0, run -> run + 1)
                                .filter(run -> whole(child(field, column, 0, run)) > index)
                                .findFirst()
                                .orElseThrow());
            case "binaryview" -> Plain.of(view(column, index, false));
            case "utf8view" -> new String(view(column, index, true), UTF_8);
            default -> Plain.of(scalar(field, type, list(column, "DATA").get(index)));
        };
    }

    private static byte[] hex(Object text) {
        return HexFormat.of().parseHex((String) text);
    }

    private static byte[] view(Object column, int index, boolean isText) {
        Object view = list(column, "VIEWS").get(index);
        if (get(view, "INLINED") instanceof String inlined) {
            return isText ? inlined.getBytes(UTF_8) : hex(inlined);
        }
        int start = (int) whole(get(view, "OFFSET"));
        return Arrays.copyOfRange(
                hex(list(column, "VARIADIC_DATA_BUFFERS").get((int) whole(get(view, "BUFFER_INDEX")))),
                start,
                start + (int) whole(get(view, "SIZE")));
    }

    private static Object scalar(Object field, Object type, Object data) {
        String unit = (String) get(type, "unit");
        return switch ((String) get(type, "name")) {
            case "bool", "utf8", "largeutf8" -> data;
            case "int", "floatingpoint" -> new BigDecimal(data.toString());
            case "decimal" -> new BigDecimal(data.toString()).movePointLeft((int) whole(get(type, "scale")));
            case "binary", "largebinary", "fixedsizebinary" ->
                String.valueOf(get(field, "metadata")).contains("arrow.uuid")
                        ? ((String) data)
                                .toLowerCase(Locale.ROOT)
                                .replaceFirst("(.{8})(.{4})(.{4})(.{4})", "$1-$2-$3-$4-")
                        : hex(data);
            case "date" ->
                unit.equals("DAY")
                        ? LocalDate.ofEpochDay(whole(data))
                        : LocalDate.ofInstant(Instant.ofEpochMilli(whole(data)), ZoneOffset.UTC);
            case "time" ->
                span(data, unit).equals(Duration.ofDays(1)) ? "24:00:00" : LocalTime.MIDNIGHT.plus(span(data, unit));
            case "timestamp" ->
                get(type, "timezone") == null
                        ? LocalDate.EPOCH.atStartOfDay().plus(span(data, unit))
                        : Instant.EPOCH.plus(span(data, unit));
            case "duration" -> "PT" + seconds(span(data, unit));
            case "interval" ->
                switch (unit) {
                    case "YEAR_MONTH" -> "P" + whole(data) + "M0DT0S";
                    case "DAY_TIME" ->
                        "P0M" + whole(get(data, "days")) + "DT"
                                + seconds(span(get(data, "milliseconds"), "MILLISECOND"));
                    default ->
                        "P" + whole(get(data, "months")) + "M" + whole(get(data, "days")) + "DT"
                                + seconds(span(get(data, "nanoseconds"), "NANOSECOND"));
                };
            default -> throw new AssertionError(type);
        };
    }

    private static Duration span(Object ticks, String unit) {
        return Duration.of(
                whole(ticks), java.util.concurrent.TimeUnit.valueOf(unit + "S").toChronoUnit());
    }

    private static String seconds(Duration span) {
        return BigDecimal.valueOf(span.toSeconds())
                        .add(BigDecimal.valueOf(span.toNanosPart(), 9))
                        .stripTrailingZeros()
                        .toPlainString()
                + "S";
    }
}
