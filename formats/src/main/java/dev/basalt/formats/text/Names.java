package dev.basalt.formats.text;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes the names in a header fit to be columns' or keys' names. */
public final class Names {
    private Names() {}

    /** An empty name becomes column_N, and one that is taken gets the first free suffix from _2 on. */
    public static List<String> distinct(List<String> header) {
        Set<String> written = new HashSet<>(header);
        Set<String> names = new LinkedHashSet<>();
        Map<String, Integer> repeats = new HashMap<>();
        for (String cell : header) {
            String stem = cell.isEmpty() ? "column_" + (names.size() + 1) : cell;
            String name = stem;
            while (names.contains(name) || (!name.equals(cell) && written.contains(name))) {
                name = stem + "_" + (1 + repeats.merge(stem, 1, Integer::sum));
            }
            names.add(name);
        }
        return List.copyOf(names);
    }
}
