package dev.basalt.formats.infer;

import static java.util.Objects.requireNonNull;

import dev.basalt.formats.text.Escapes;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** What some or all of a column's cells have shown, with the first cell that showed each trait. */
final class Profile {
    /** A cell, for a message. */
    record Example(long line, String text) {
        @Override
        public String toString() {
            return "line " + line + " has " + Escapes.quoted(text);
        }
    }

    private final EnumMap<Trait, Example> examples = new EnumMap<>(Trait.class);
    private final long[] counts = new long[Trait.COUNT];
    final NumberRange withPoint = new NumberRange();
    final NumberRange withComma = new NumberRange();

    /** An empty profile for a later chunk, which need not look for examples of what this one has seen. */
    Profile sequel() {
        Profile sequel = new Profile();
        sequel.examples.putAll(examples);
        return sequel;
    }

    boolean has(Trait trait) {
        return examples.containsKey(trait);
    }

    Example example(Trait trait) {
        return requireNonNull(examples.get(trait));
    }

    void setExample(Trait trait, Example example) {
        examples.put(trait, example);
    }

    @SuppressWarnings("EnumOrdinal") // The counts never leave this class.
    long count(Trait trait, long more) {
        counts[trait.ordinal()] += more;
        return counts[trait.ordinal()];
    }

    long count(Trait trait) {
        return count(trait, 0);
    }

    /** The families of its cells, the commonest first. */
    List<Trait> families() {
        List<Trait> found = new ArrayList<>(Trait.FAMILIES);
        found.retainAll(examples.keySet());
        found.sort((a, b) -> Long.compare(count(b), count(a)));
        return found;
    }

    boolean isEmpty() {
        return examples.isEmpty();
    }

    NumberRange numbers(char mark) {
        return mark == '.' ? withPoint : withComma;
    }

    /** Takes in cells that come later in the file. */
    void add(Profile later) {
        for (Map.Entry<Trait, Example> example : later.examples.entrySet()) {
            examples.putIfAbsent(example.getKey(), example.getValue());
            count(example.getKey(), later.count(example.getKey()));
        }
        withPoint.add(later.withPoint);
        withComma.add(later.withComma);
    }
}
