package dev.basalt.server;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Commands on a few keys, with edge values, and now and then a word too many or too few. */
final class RandomCommands {
    /** Capitals stand for random words: see {@link #word}. */
    private static final List<String> COMMON = List.of(
            ("get K, get K, mget K K K, strlen K, getrange K I I, substr K I I, getdel K, getex K, getex K persist,"
                            + " getex K E, getset K V, set K V, set K V, set K V O, set K V O O, set K V O E, set K V E,"
                            + " setnx K V, setex K S V, psetex K M V, mset K V K V, msetnx K V K V, append K V,"
                            + " setrange K I V, incr K, decr K, incrby K N, decrby K N, incrbyfloat K F, set K F,"
                            + " hset K H V, hset K H V H V H V, hmset K H V H V, hsetnx K H V, hget K H, hmget K H H,"
                            + " hdel K H, hdel K H H H, hlen K, hexists K H, hstrlen K H, hkeys K, hvals K, hgetall K,"
                            + " hincrby K H N, hincrbyfloat K H F, hscan K 0 count 100, hscan K 0 match P count 100,"
                            + " hrandfield K 100, del K, del K K K, unlink K K, exists K K K, type K, rename K K,"
                            + " renamenx K K, copy K K, copy K K replace, copy K K db D, copy K K replace db D,"
                            + " expire K S, expire K S C, pexpire K M C C, expireat K A, expireat K A C, pexpireat K B C,"
                            + " persist K, ttl K, pttl K, expiretime K, pexpiretime K, keys P, keys P, dbsize,"
                            + " scan 0 count 1000, scan 0 match P count 1000, scan 0 count 1000 type T, select D,"
                            + " multi, multi, exec, exec, exec, exec, watch K, watch K K, unwatch, ping, echo V")
                    .split(", "));

    private static final List<String> RARE = List.of(
            ("flushdb, flushall, flushdb async, flushall now, discard, discard, nosuch V V, client nosuch, ping V,"
                            + " client setname V, client getname, scan x, scan 0 count 0, hscan K x, hrandfield K x,"
                            + " hello 4 x, hello x x, auth V, auth default V, auth V V, config get databases, config")
                    .split(", "));

    /** Redis 7.0 lacks these. */
    private static final List<String> NEWER =
            List.of("set K V ifeq V", "set K V ifeq V get", "hscan K 0 count 100 novalues");

    /** Elsewhere Redis's long double is another type. */
    private static final boolean X86 = System.getProperty("os.arch").matches("amd64|x86_64");

    private final Random random;
    private final List<String> common;
    private final boolean forValkey;
    private boolean inTransaction;

    /** For one client. */
    RandomCommands(Random random, boolean forValkey) {
        this.random = random;
        this.forValkey = forValkey;
        common = forValkey ? Stream.concat(COMMON.stream(), NEWER.stream()).toList() : COMMON;
    }

    List<String> next() {
        List<String> templates = random.nextInt(25) == 0 ? RARE : common;
        List<String> words = new ArrayList<>();
        for (String part : templates.get(random.nextInt(templates.size())).split(" ", -1)) {
            words.addAll(part.equals("E") ? expiry() : List.of(word(part)));
        }
        switch (random.nextInt(80)) {
            case 0 -> words.add("extra");
            case 1 -> words.subList(Math.max(1, words.size() - 1), words.size()).clear();
            default -> {}
        }
        String name = words.getFirst();
        if ((name.endsWith("float") && !X86) || (forValkey && partsFromRedis(words))) {
            return next();
        }
        if (name.equals("exec") || (words.size() == 1 && name.matches("multi|discard"))) {
            inTransaction = name.equals("multi");
        }
        return words;
    }

    /** Where Valkey has come to differ, Basalt follows Redis. */
    private boolean partsFromRedis(List<String> words) {
        return switch (words.getFirst()) {
            case "multi", "watch" -> inTransaction;
            case "getex" -> words.size() > 3 && !words.get(3).matches("[1-8]\\d+");
            default -> false;
        };
    }

    private List<String> expiry() {
        int form = random.nextInt(4);
        String time = word("SMAB".substring(form, form + 1));
        // Redis would keep a key that is set with an expiry in the past, and count it, until it notices.
        return List.of(List.of("EX", "px", "exat", "PXAT").get(form), time.equals("1") ? "0" : time);
    }

    private String word(String part) {
        return switch (part) {
            case "K" -> one("a", "b", "c", "ab", "h:1", "h:2", "[x]", "\u00ff\u00fe");
            case "H" -> one("f", "g", "ab", "\u00ff", "f\0");
            case "V" ->
                random.nextInt(3) == 0 ? word("N") : one("", "x", "hello world", "a\r\nb", "1.5", "v".repeat(70));
            case "N" ->
                random.nextInt(3) > 0
                        ? String.valueOf(random.nextInt(200) - 100)
                        : one(
                                "9223372036854775807",
                                "-9223372036854775808",
                                "9223372036854775808",
                                "-0",
                                "01",
                                "+1",
                                " 1",
                                "");
            case "I" ->
                random.nextInt(20) > 0
                        ? String.valueOf(random.nextInt(30) - 12)
                        : one("x", "999999999999", "-999999999999");
            case "F" ->
                random.nextInt(3) > 0
                        ? random.nextInt(2000) - 1000 + "." + random.nextInt(1000) + one("", "", "e3", "E-12", "e+25")
                        : one(
                                "0.1", ".5", "5.", "-0", "inf", "nan", "1e5000", "1e-5000", "0x1.8p1", "1e", ".", " 1",
                                "1 ");
            case "O" -> one("nx", "XX", "get", "keepttl", "persist");
            case "C" -> one("nx", "xx", "GT", "lt", "gt", "LT", "no");
            case "D" -> one("0", "0", "0", "1", "15", "16", "-1", "x");
            case "T" -> one("string", "hash", "HASH", "list");
            case "P" ->
                one(
                        "*", "a*", "?", "*b", "h:[12]", "h:[^1]", "[a-c]*", "[c-a]", "\\[x\\]", "[", "*[b", "a\\",
                        "?*?", "f*");
            case "S" -> time(0, 1);
            case "M" -> time(0, 1000);
            case "A" -> time(8_000_000_000L, 1);
            case "B" -> time(8_000_000_000L, 1000);
            default -> part;
        };
    }

    /** Long past, unfit, or so far ahead and apart that the two servers' clocks make no difference. */
    private String time(long baseSeconds, int unitsPerSecond) {
        return random.nextInt(6) == 0
                ? one("0", "-5", "x", "9223372036854775806", baseSeconds == 0 ? "-100000" : "1")
                : String.valueOf((baseSeconds + 3600L * (1 + random.nextInt(1_000_000))) * unitsPerSecond);
    }

    private String one(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
