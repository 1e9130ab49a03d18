package dev.basalt.store;

import dev.basalt.core.RefCount;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The memtables and files of one moment. Whoever holds a reference to it can read them all. */
final class View {
    final Generation active;
    final @Nullable Generation frozen;
    final Catalog catalog;
    final int mostUpperRuns;
    final RefCount refs = new RefCount();

    View(Generation active, @Nullable Generation frozen, Catalog catalog) {
        this.active = active;
        this.frozen = frozen;
        this.catalog = catalog;
        this.mostUpperRuns = catalog.mostUpperRuns();
    }

    /** Newest first. */
    List<Generation> generations() {
        return frozen == null ? List.of(active) : List.of(active, frozen);
    }
}
