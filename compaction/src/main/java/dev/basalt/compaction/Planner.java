package dev.basalt.compaction;

import dev.basalt.columnar.StripeFile;
import dev.basalt.core.RangeSet;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.KeyRange;
import dev.basalt.model.TableOptions;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses one table's next step of compaction. It looks keys up in the files' indexes and writes nothing. For one
 * thread at a time.
 */
public final class Planner {
    /** From this many upper runs, merging them comes before all else, and writers begin to slow. */
    public static final int CROWDED_RUNS = 8;

    private static final int TIER_RUNS = 4;
    /** A base file is rewritten, outside the budget, when several runs or some deletes above it reach this share of it. */
    private static final double SETTLES_AT = 0.75;
    /** Within the budget, stripes are rewritten at this share, since rows above them slow every column scan. */
    private static final double STRIPES_SETTLE_AT = 0.1;
    /** Within the budget, any base file is rewritten at this share once its range is quiet. */
    private static final double QUIET_SETTLES_AT = 0.01;
    /** The budget earns this many bytes of rewriting for each byte flushed, and one file's worth a window. */
    private static final int BUDGET_PER_FLUSHED_BYTE = 4;
    /** Rewriting an entry costs about as much as stepping over this many. */
    private static final int STEPS_PER_REWRITE = 16;

    private final Heat heat;
    private final Layouts layouts;
    private final long fileBytes;
    private double budgetBytes;
    private long budgetFlushedBytes;
    private long budgetMillis;
    private @Nullable Tree surveyed;
    private List<Territory> territories = List.of();

    /** What a plan depends on. */
    public record Table(Tree tree, RowFormat format, TableOptions.LayoutPolicy policy) {}

    public Planner(Heat heat, long fileBytes, long nowMillis) {
        this.heat = heat;
        this.layouts = new Layouts(heat, Math.max(1, fileBytes / 1024));
        this.fileBytes = fileBytes;
        this.budgetMillis = nowMillis;
    }

    /** The most pressing step, if any is due. Merging outranks cooling. */
    public Optional<Plan> next(Table table, long nowMillis) {
        Tree tree = table.tree();
        return move(tree)
                .or(() -> tree.upper().size() >= CROWDED_RUNS
                        ? mergeTier(tree).or(() -> mergeSmallest(tree))
                        : Optional.empty())
                .or(() -> settleOverloaded(table, nowMillis))
                .or(() -> mergeTier(tree).filter(merge -> !wouldSoonSettle(merge, tree)))
                .or(() -> reclaim(table, nowMillis))
                .or(() -> joinSmallFiles(table, nowMillis))
                .or(() -> cool(table, nowMillis))
                .or(() -> tidyWithinBudget(table, nowMillis));
    }

    /**
     * The next step of a sweep that leaves only a base: the first territory from {@code from} on that needs one.
     *
     * @param cool whether everything that can become stripes does; otherwise each range keeps its layout
     */
    public Optional<Plan.Settle> sweep(Table table, byte[] from, boolean cool, long nowMillis) {
        for (Territory territory : survey(table.tree())) {
            boolean stripes = table.policy() != TableOptions.LayoutPolicy.ROWS
                    && (cool || territory.isStripes() || table.policy() == TableOptions.LayoutPolicy.COLUMNS);
            Slice own = territory.own();
            boolean outdated = own != null
                    && ((stripes != territory.isStripes() && territory.fitsStripes())
                            || territory.hasExpired(nowMillis)
                            || (own.file().contents() instanceof StripeFile file
                                    && file.codec().version()
                                            != table.format().current().version()));
            if (!territory.range().endsBy(from, from.length)
                    && (outdated || !territory.above().isEmpty())) {
                return Optional.of(
                        new Plan.Settle(territory.range(), stripes ? RangeSet.ALL : RangeSet.EMPTY, territory.bytes()));
            }
        }
        return Optional.empty();
    }

    private List<Territory> survey(Tree tree) {
        if (!tree.equals(surveyed)) {
            territories = Territory.of(tree, fileBytes / 2);
            surveyed = tree;
        }
        return territories;
    }

    private static Optional<Plan> move(Tree tree) {
        List<Run> runs = tree.runs();
        for (int age = tree.upper().size() - 1; age >= 0; age--) {
            List<Run> older = runs.subList(age + 1, runs.size());
            for (Slice slice : runs.get(age).slices()) {
                if (slice.fitsBase()
                        && older.stream()
                                .allMatch(run -> run.overlapping(slice.bounds()).isEmpty())) {
                    return Optional.of(new Plan.Move(runs.get(age), slice));
                }
            }
        }
        return Optional.empty();
    }

    /** Merges enough runs of like size, so that a byte is rewritten once for each fourfold growth of its run. */
    private Optional<Plan> mergeTier(Tree tree) {
        List<Run> upper = tree.upper();
        long[] sizes = upper.stream()
                .mapToLong(run -> Math.max(run.rowBytes(), fileBytes / 64))
                .toArray();
        for (int from = 0; from + TIER_RUNS <= sizes.length; from++) {
            long largest = sizes[from];
            int to = from + 1;
            for (; to < sizes.length && sizes[to] <= 2 * largest; to++) {
                largest = Math.max(largest, sizes[to]);
            }
            if (to - from >= TIER_RUNS) {
                return Optional.of(new Plan.Merge(upper.subList(from, to)));
            }
        }
        return Optional.empty();
    }

    /** Runs that are over half of what makes the base settle would be rewritten again before their merge had paid. */
    private static boolean wouldSoonSettle(Plan merge, Tree tree) {
        return 2 * merge.inputBytes() > SETTLES_AT * tree.base().rowBytes();
    }

    private static Optional<Plan> mergeSmallest(Tree tree) {
        return IntStream.rangeClosed(TIER_RUNS, tree.upper().size())
                .<Plan>mapToObj(to -> new Plan.Merge(tree.upper().subList(to - TIER_RUNS, to)))
                .min(Comparator.comparingLong(Plan::inputBytes));
    }

    private Optional<Plan> settleOverloaded(Table table, long nowMillis) {
        return survey(table.tree()).stream()
                .filter(territory -> territory.pressure() >= SETTLES_AT)
                // Otherwise a table not much larger than a memtable would be rewritten at every flush.
                .filter(territory ->
                        territory.above().size() >= TIER_RUNS || territory.own() == null || territory.hasDeletes())
                .max(Comparator.comparingDouble(Territory::pressure))
                .map(territory -> settle(List.of(territory), table, nowMillis));
    }

    /** Frees what is dead: expired entries, tombstones that scans keep stepping over, files held by a thin slice. */
    private Optional<Plan> reclaim(Table table, long nowMillis) {
        Optional<Territory> steppedOver = survey(table.tree()).stream()
                .filter(territory -> territory.tombstones() > 0
                        && heat.wastedStepsIn(territory.range()) >= STEPS_PER_REWRITE * territory.entries())
                .max(Comparator.comparingLong(Territory::tombstones));
        steppedOver.ifPresent(_ -> heat.forgetWastedSteps());
        return steppedOver
                .or(() -> survey(table.tree()).stream()
                        .filter(territory -> territory.hasExpired(nowMillis))
                        .findFirst())
                .<Plan>map(territory -> settle(List.of(territory), table, nowMillis))
                .or(() -> table.tree().upper().stream()
                        .filter(run -> isMostlyDead(run, nowMillis))
                        .findFirst()
                        .map(run -> new Plan.Merge(List.of(run))));
    }

    private static boolean isMostlyDead(Run run, long nowMillis) {
        long held = run.slices().stream()
                .map(Slice::file)
                .distinct()
                .mapToLong(file -> file.info().rowBytes())
                .sum();
        long expiring = run.slices().stream()
                .filter(slice -> slice.file().info().reclaimAt() <= nowMillis)
                .mapToLong(Slice::rowBytes)
                .sum();
        return (run.rowBytes() - expiring) * 3 < held;
    }

    /** Joins neighbours of one layout when none of them is most of the result, so each byte is rewritten few times. */
    private Optional<Plan> joinSmallFiles(Table table, long nowMillis) {
        List<Territory> all = survey(table.tree());
        for (int from = 0; from < all.size(); from++) {
            long total = 0;
            long largest = 0;
            int best = from;
            for (int to = from; to < all.size(); to++) {
                Territory next = all.get(to);
                total += next.bytes();
                largest = Math.max(largest, next.bytes());
                if (total > fileBytes / 2
                        || next.own() == null
                        || next.isStripes() != all.get(from).isStripes()
                        || !next.fitsStripes()) {
                    break;
                }
                best = to + 1 - from >= TIER_RUNS && 2 * largest <= total ? to + 1 : best;
            }
            if (best > from) {
                Plan.Settle join = settle(all.subList(from, best), table, nowMillis);
                // Stripes warm only as writes settle into them. If a join warmed them, cooling could undo it for ever.
                boolean staysCold = all.get(from).isStripes() && table.policy() != TableOptions.LayoutPolicy.ROWS;
                return Optional.of(staysCold ? new Plan.Settle(join.range(), RangeSet.ALL, join.inputBytes()) : join);
            }
        }
        return Optional.empty();
    }

    private Optional<Plan> cool(Table table, long nowMillis) {
        return survey(table.tree()).stream()
                .filter(territory -> territory.own() != null
                        && (territory.isStripes()
                                ? table.policy() == TableOptions.LayoutPolicy.ROWS
                                : layouts.choose(territory, table.policy(), nowMillis)
                                                .share()
                                        >= 0.25))
                .findFirst()
                .map(territory -> settle(List.of(territory), table, nowMillis));
    }

    /** Rewrites that only make reads faster. Steady random writes would otherwise repeat them without end. */
    private Optional<Plan> tidyWithinBudget(Table table, long nowMillis) {
        long flushed = heat.flushedBytes();
        budgetBytes += (double) BUDGET_PER_FLUSHED_BYTE * (flushed - budgetFlushedBytes)
                + (double) fileBytes * (nowMillis - budgetMillis) / heat.windowMillis();
        budgetBytes = Math.min(budgetBytes, (double) Math.max(
                4 * fileBytes, table.tree().slices().mapToLong(Slice::rowBytes).sum()));
        budgetFlushedBytes = flushed;
        budgetMillis = nowMillis;
        Optional<Territory> chosen = survey(table.tree()).stream()
                .filter(territory -> territory.bytes() <= budgetBytes && isUntidy(territory, table, nowMillis))
                .max(Comparator.comparingDouble(Territory::pressure));
        chosen.ifPresent(territory -> budgetBytes -= territory.bytes());
        return chosen.map(territory -> settle(List.of(territory), table, nowMillis));
    }

    private boolean isUntidy(Territory territory, Table table, long nowMillis) {
        Slice own = territory.own();
        if (own != null
                && territory.isStripes()
                && (territory.pressure() >= STRIPES_SETTLE_AT
                        || !own.file().servesColumnsOf(table.format().schema()))) {
            return true;
        }
        return !territory.above().isEmpty()
                && (territory.pressure() >= QUIET_SETTLES_AT
                        || territory.mayHideLargeValues()
                        || territory.bytes() <= fileBytes / 64)
                && heat.coversWholeWindow(nowMillis)
                && heat.writesIn(territory.range(), nowMillis) == 0;
    }

    private Plan.Settle settle(List<Territory> adjacent, Table table, long nowMillis) {
        List<KeyRange> cold = adjacent.stream()
                .flatMap(territory -> layouts.choose(territory, table.policy(), nowMillis).keys().ranges().stream())
                .toList();
        return new Plan.Settle(
                adjacent.getFirst().range().span(adjacent.getLast().range()),
                RangeSet.of(cold),
                adjacent.stream().mapToLong(Territory::bytes).sum());
    }
}
