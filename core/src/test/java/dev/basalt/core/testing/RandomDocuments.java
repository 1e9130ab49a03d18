package dev.basalt.core.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Values as a store really holds them: documents of a few kinds with every oddity of JSON, among things that are not JSON. */
public final class RandomDocuments {
    /** Paths that are common, rare and absent in these documents. */
    public static final List<String> PATHS = List.of(
            "$",
            "$.id",
            "$.city",
            "$.price",
            "$.ratio",
            "$.note",
            "$.ok",
            "$.mixed",
            "$.none",
            "$.rare",
            "$.absent",
            "$.geo",
            "$.geo.at",
            "$.geo.at[1]",
            "$.geo.at[-1]",
            "$.geo.at[11]",
            "$.geo.\"é k\"",
            "$.geo.k3",
            "$.id.x",
            "$.mixed.id",
            "$.kind",
            "$[0]",
            "$[1].id");

    private static final List<String> NUMBERS = List.of(
            "0",
            "-0",
            "-0.0",
            "1",
            "1.0",
            "1.50",
            "0.1",
            "-0.05",
            "1e3",
            "1E+2",
            "2.5e-7",
            "1e400",
            "9007199254740993",
            "9223372036854775807",
            "-9223372036854775808",
            "9223372036854775808",
            "0.30000000000000004",
            "123456789012345678901234567890",
            "0.0000000000000000000000001",
            "4503599627370497.5");
    private static final List<String> STRINGS = List.of(
            "",
            "Oslo",
            "12",
            " 7 ",
            "1.5",
            "NaN",
            "null",
            "Zürich",
            "東京😀",
            "a\\\"b",
            "\\\\",
            "\\n\\/",
            "\\u004fslo",
            "\\ud83d\\ude00",
            "\\ud800",
            "\\u0000");
    private static final List<String> KEYS = List.of("id", "\\u0069d", "city", "geo", "at", "mixed", "", "é k");
    private static final List<String> CITIES = List.of("Oslo", "Bergen", "Zürich", "");

    private final Random random;
    private final double oddShare;

    /** @param oddShare how often each part of a document is unusual, from 0 to 1 */
    public RandomDocuments(Random random, double oddShare) {
        this.random = random;
        this.oddShare = oddShare;
    }

    /** Mostly a document, and otherwise a counter, random bytes or a damaged document. */
    public byte[] value() {
        byte[] bytes = document().getBytes(UTF_8);
        switch (odd() ? random.nextInt(4) : -1) {
            case 0 -> bytes = Integer.toString(random.nextInt(1000)).getBytes(UTF_8);
            case 1 -> random.nextBytes(bytes);
            case 2 -> bytes = Arrays.copyOf(bytes, random.nextInt(bytes.length));
            case 3 -> bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
            default -> {}
        }
        return bytes;
    }

    /** Always valid. */
    public String document() {
        if (odd()) {
            return switch (random.nextInt(3)) {
                case 0 -> "{\"kind\": \"click\", \"id\": \"u" + random.nextInt(50) + "\"}\n";
                case 1 -> "[" + random.nextInt(9) + ",{\"id\":" + random.nextInt(99) + "}]";
                default -> space() + anything(3) + space();
            };
        }
        List<String> members = new ArrayList<>();
        add(members, "id", random.nextInt(-5, 100_000));
        add(members, "city", '"' + pick(CITIES) + '"');
        add(members, "price", random.nextInt(8) == 0 ? null : BigDecimal.valueOf(random.nextInt(-200, 5000), 2));
        add(members, "ratio", random.nextDouble(-2, 20));
        add(members, "note", "\"order " + random.nextInt(1_000_000) + (odd() ? pick(STRINGS) : "") + '"');
        add(members, "ok", random.nextBoolean());
        add(members, "mixed", random.nextBoolean() ? pick(NUMBERS) : '"' + pick(STRINGS) + '"');
        add(members, "none", null);
        List<String> geo = new ArrayList<>();
        add(geo, "at", list(odd() ? 14 : 2, () -> Double.toString(random.nextInt(-900, 900) / 10.0), "[", "]"));
        add(geo, odd() ? "k" + random.nextInt(500) : "é k", random.nextInt(3));
        add(members, "geo", "{" + String.join(",", geo) + "}");
        if (odd()) {
            add(members, random.nextInt(20) == 0 ? "rare" : pick(KEYS), anything(2));
        }
        if (odd()) {
            Collections.shuffle(members, random);
        }
        return "{" + String.join(",", members) + "}";
    }

    private void add(List<String> members, String key, Object usual) {
        if (!odd()) {
            members.add('"' + key + "\":" + (odd() ? space() + anything(2) + space() : usual));
        }
    }

    private String anything(int depth) {
        return switch (random.nextInt(depth == 0 ? 3 : 5)) {
            case 0 -> pick(NUMBERS);
            case 1 -> '"' + pick(STRINGS) + '"';
            case 2 -> pick(List.of("null", "true", "false"));
            case 3 -> list(random.nextInt(4), () -> space() + anything(depth - 1), "[", "]");
            default ->
                list(random.nextInt(4), () -> '"' + pick(KEYS) + '"' + space() + ":" + anything(depth - 1), "{", "}");
        };
    }

    private String list(int size, Supplier<String> item, String open, String close) {
        return Stream.generate(item).limit(size).collect(Collectors.joining(",", open, (odd() ? space() : "") + close));
    }

    private String space() {
        return pick(List.of("", "", " ", "\r\n\t"));
    }

    private boolean odd() {
        return random.nextDouble() < oddShare;
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
