package dev.basalt.model;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The way from the top of a JSON document to one value in it, written like {@code $.order."unit price"[0]}. */
public record JsonPath(List<Step> steps) {
    public static final JsonPath ROOT = new JsonPath(List.of());

    private static final String BARE_KEY = "[\\p{L}\\p{N}_]++";
    private static final Pattern BARE = Pattern.compile(BARE_KEY);
    private static final Pattern STEP =
            Pattern.compile("\\.(" + BARE_KEY + ")|\\.\"((?:[^\"\\\\]++|\\\\[\"\\\\])*+)\"|\\[(-?[0-9]{1,10})]");

    /** One level down. */
    public sealed interface Step {}

    /** The member of an object that has this name, once unescaped. Of several, the last. */
    public record Key(String name) implements Step {
        public Key {
            if (name.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
                throw new SchemaException("a key in a JSON path must be valid text");
            }
        }

        @Override
        public String toString() {
            return BARE.matcher(name).matches()
                    ? "." + name
                    : ".\"" + name.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
        }
    }

    /** An element of an array. The first is 0, and the last is -1. */
    public record Index(int index) implements Step {
        @Override
        public String toString() {
            return "[" + index + "]";
        }
    }

    public JsonPath {
        steps = List.copyOf(steps);
    }

    /** Reads what {@link #toString} writes. In a quoted key, a backslash goes before a quote or a backslash. */
    public static JsonPath parse(String text) {
        List<Step> steps = new ArrayList<>();
        if (readSteps(text, steps) != text.length()) {
            throw new SchemaException(text + " is not a JSON path like $.order.\"unit price\"[0]");
        }
        return new JsonPath(steps);
    }

    /** Adds the steps of the path with which a text begins. Returns where it ends, or -1 if there is none. */
    static int readSteps(String text, List<Step> steps) {
        if (!text.startsWith("$")) {
            return -1;
        }
        Matcher step = STEP.matcher(text);
        int end = 1;
        for (; step.region(end, text.length()).lookingAt(); end = step.end()) {
            if (step.group(3) == null) {
                steps.add(new Key(
                        step.group(1) != null ? step.group(1) : step.group(2).replaceAll("\\\\(.)", "$1")));
            } else {
                // No array is as long as either bound.
                steps.add(new Index(Math.clamp(Long.parseLong(step.group(3)), Integer.MIN_VALUE, Integer.MAX_VALUE)));
            }
        }
        return end;
    }

    public JsonPath then(Step step) {
        return new JsonPath(Stream.concat(steps.stream(), Stream.of(step)).toList());
    }

    @Override
    public String toString() {
        return steps.stream().map(Step::toString).collect(Collectors.joining("", "$", ""));
    }
}
