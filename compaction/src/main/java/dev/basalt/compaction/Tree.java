package dev.basalt.compaction;

import dev.basalt.core.Lookup;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * One table's files: tiered runs, newest first, above one base run. The order of runs alone decides which entry wins.
 * The base is made of whole files, and has no tombstones and no range deletes. Immutable.
 */
public final class Tree {
    public static final Tree EMPTY = new Tree(List.of(), Run.EMPTY);

    private final List<Run> upper;
    private final Run base;
    private final Run[] runs;

    public Tree(List<Run> upper, Run base) {
        this.upper = upper.stream().filter(run -> !run.isEmpty()).toList();
        this.base = base;
        this.runs = Stream.concat(this.upper.stream(), Stream.of(base))
                .filter(run -> !run.isEmpty())
                .toArray(Run[]::new);
    }

    public List<Run> upper() {
        return upper;
    }

    public Run base() {
        return base;
    }

    /** The runs that hold anything, newest first. */
    public List<Run> runs() {
        return Arrays.asList(runs);
    }

    public Stream<Slice> slices() {
        return Arrays.stream(runs).flatMap(run -> run.slices().stream());
    }

    /** As {@link EntrySource#find}, over all the runs. */
    public boolean find(Lookup lookup) {
        for (Run run : runs) {
            if (run.find(lookup)) {
                return true;
            }
        }
        return false;
    }

    public Tree withNewest(Run run) {
        return new Tree(Stream.concat(Stream.of(run), upper.stream()).toList(), base);
    }

    /** With these runs, newest first, above all others. In an empty tree, the oldest becomes the base if it can. */
    public Tree withLoaded(List<Run> loaded) {
        if (runs.length == 0
                && !loaded.isEmpty()
                && loaded.getLast().slices().stream().allMatch(Slice::fitsBase)) {
            return new Tree(loaded.subList(0, loaded.size() - 1), loaded.getLast());
        }
        return new Tree(Stream.concat(loaded.stream(), upper.stream()).toList(), base);
    }

    /** Whether this is the earlier tree with nothing changed but newer runs above it. */
    public boolean grewFrom(Tree earlier) {
        int added = upper.size() - earlier.upper.size();
        return base.equals(earlier.base)
                && added >= 0
                && upper.subList(added, upper.size()).equals(earlier.upper);
    }

    /** Replaces upper runs that are adjacent in age. Runs flushed since they were chosen stay above. */
    Tree replace(List<Run> old, List<Run> replacements, Run newBase) {
        int at = old.isEmpty() ? upper.size() : Collections.indexOfSubList(upper, old);
        if (at < 0) {
            throw new IllegalStateException("a table's runs changed under its compaction");
        }
        List<Run> next = new ArrayList<>(upper.subList(0, at));
        next.addAll(replacements);
        next.addAll(upper.subList(at + old.size(), upper.size()));
        return new Tree(next, newBase);
    }
}
