package dev.basalt.cli;

import dev.basalt.Basalt;
import dev.basalt.report.StoreStats;

/** A command that rewrites a store's files, and reports their size before and after. */
abstract class RewriteCommand extends StoreCommand {
    abstract void rewrite(Basalt db);

    @Override
    final void run(Output out) {
        long start = System.nanoTime();
        try (Basalt db = openToChange()) {
            String before = sizes(db.stats());
            rewrite(db);
            out.line("Before: " + before);
            out.line("After:  " + sizes(db.stats()) + " (" + Units.since(start) + ")");
        }
    }

    private static String sizes(StoreStats stats) {
        return Units.size(stats.rowFileBytes()) + " as rows, " + Units.size(stats.columnFileBytes()) + " as columns";
    }
}
