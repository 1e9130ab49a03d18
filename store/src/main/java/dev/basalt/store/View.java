package dev.basalt.store;

import dev.basalt.core.RefCount;
import dev.basalt.memtable.Memtable;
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

    /** It takes over one reference to each of the catalog's files. */
    static View ofFiles(Catalog catalog) {
        return new View(new Generation(0, Memtable.onHeap()), null, catalog);
    }

    /** Newest first. */
    List<Generation> generations() {
        return frozen == null ? List.of(active) : List.of(active, frozen);
    }
}
