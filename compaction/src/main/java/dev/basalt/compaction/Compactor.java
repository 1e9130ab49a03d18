package dev.basalt.compaction;

import dev.basalt.core.EntryCursor;
import dev.basalt.core.RangeDeletes;
import dev.basalt.core.RangeSet;
import dev.basalt.model.KeyRange;
import java.util.List;
import java.util.function.UnaryOperator;

/** Carries out plans for one table. */
public final class Compactor {
    private final RunWriter writer;

    /** Who makes an outcome part of the store. It takes over the new files, whether or not it succeeds. */
    public interface Installer {
        /** {@code edit} applies the outcome to the table as it is by then, which may have gained newer runs */
        void install(List<Slice> written, UnaryOperator<Tree> edit);
    }

    public Compactor(RunWriter writer) {
        this.writer = writer;
    }

    /** {@code tree} is the one that the plan was made for, and the caller keeps its files open. */
    public void execute(Plan plan, Tree tree, Installer installer) {
        switch (plan) {
            case Plan.Move(Run from, Slice slice) ->
                installer.install(
                        List.of(),
                        now -> now.replace(
                                List.of(from),
                                List.of(from.without(slice.bounds())),
                                now.base().with(List.of(slice))));
            case Plan.Merge merge -> {
                RangeSet deletes = RangeSet.of(merge.runs().stream()
                        .flatMap(run -> run.rangeDeletes().ranges().stream())
                        .toList());
                List<Slice> written = writer.writeUpper(merged(merge.runs()), deletes, merge.inputBytes());
                installer.install(written, now -> now.replace(merge.runs(), List.of(new Run(written)), now.base()));
            }
            case Plan.Settle(KeyRange range, RangeSet cold, long inputBytes) -> {
                List<Run> inputs =
                        tree.runs().stream().map(run -> run.within(range)).toList();
                List<Run> rest =
                        tree.upper().stream().map(run -> run.without(range)).toList();
                List<Slice> written = writer.writeBase(merged(inputs), cold, inputBytes);
                installer.install(
                        written,
                        now -> now.replace(
                                tree.upper(), rest, now.base().without(range).with(written)));
            }
        }
    }

    private static EntryCursor merged(List<Run> runs) {
        return new MergingCursor(
                runs.stream().map(Run::checkedCursor).toArray(EntryCursor[]::new),
                runs.stream().map(Run::rangeDeletes).toArray(RangeDeletes[]::new),
                false);
    }
}
