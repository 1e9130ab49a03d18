package dev.basalt.server.keyspace;

import dev.basalt.store.Catalog;
import dev.basalt.store.DirectAccess;
import dev.basalt.store.Engine;
import dev.basalt.store.SnapshotScope;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tags that were read last, so that a run of commands opens a tag's files once. Any thread may call. */
public final class OpenTags {
    private static final int MOST = 4;

    private final Engine engine;
    private final Map<String, SnapshotScope> open = new HashMap<>();

    /** The names are known to mean those tags only while this is the store's catalog. */
    private @Nullable Catalog catalog;

    public OpenTags(Engine engine) {
        this.engine = engine;
    }

    public synchronized DirectAccess access(String tag) {
        Catalog present = engine.catalog();
        if (!present.equals(catalog) || (open.size() == MOST && !open.containsKey(tag))) {
            release();
            catalog = present;
        }
        return DirectAccess.at(open.computeIfAbsent(tag, engine.tags()::read));
    }

    /** Lets go of the files. Those who are reading them keep them. */
    public synchronized void release() {
        open.values().forEach(SnapshotScope::close);
        open.clear();
        catalog = null;
    }
}
