package dev.basalt.core.filter;

import dev.basalt.core.Cache;
import dev.basalt.model.JsonField;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One source's places in the cache for what scans derive from JSON fields. Any thread may call. */
public final class FieldSlots<T> {
    /** Queries can name any number of fields, so past this many the source forgets them all. */
    private static final int MAX_FIELDS = 512;

    private final Cache cache;
    private final int slotsPerField;
    private final Map<Key, Cache.Slots<T>> slots = new ConcurrentHashMap<>();

    private record Key(int column, JsonField field) {}

    public FieldSlots(Cache cache, int slotsPerField) {
        this.cache = cache;
        this.slotsPerField = slotsPerField;
    }

    public Cache.Slots<T> of(int column, JsonField field) {
        if (slots.size() > MAX_FIELDS) {
            clear();
        }
        return slots.computeIfAbsent(new Key(column, field), _ -> cache.slots(slotsPerField));
    }

    public void clear() {
        slots.values().forEach(Cache.Slots::clear);
        slots.clear();
    }
}
