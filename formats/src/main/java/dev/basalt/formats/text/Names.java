package dev.basalt.formats.text;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Makes the names in a header fit to be columns' or keys' names. */
public final class Names {
    private Names() {}

    /** An empty name becomes column_N, and one that is taken gets its place as a suffix. */
    public static List<String> distinct(List<String> header) {
        Set<String> written = new HashSet<>(header);
        Set<String> names = new LinkedHashSet<>();
        for (String cell : header) {
            String name = cell;
            while (name.isEmpty() || names.contains(name) || (!name.equals(cell) && written.contains(name))) {
                name = (name.isEmpty() ? "column" : name) + "_" + (names.size() + 1);
            }
            names.add(name);
        }
        return List.copyOf(names);
    }
}
