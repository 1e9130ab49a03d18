package dev.basalt.store;

import dev.basalt.compaction.DataFile;
import dev.basalt.compaction.DataFiles;
import dev.basalt.store.columns.Sources;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.UnaryOperator;

/**
 * Holds the current view, and frees memtables and files when the last view of them is released. Freeing closes shared
 * arenas, which briefly stops every thread, so it is queued for {@link #freeRetired()}.
 */
final class Views implements AutoCloseable {
    private final DataFiles files;
    private final Sources sources;
    private final Runnable onRetired;
    private final Set<Generation> generations = ConcurrentHashMap.newKeySet();
    private final ConcurrentLinkedQueue<Runnable> retired = new ConcurrentLinkedQueue<>();
    private final ReentrantLock changing = new ReentrantLock();
    private final ReentrantLock freeing = new ReentrantLock();
    private volatile View current;

    /** Takes over the one reference to each memtable and file of the first view. */
    Views(View first, DataFiles files, Sources sources, Runnable onRetired) {
        this.current = first;
        this.files = files;
        this.sources = sources;
        this.onRetired = onRetired;
        generations.add(first.active);
    }

    /** For a look at the catalog or at sizes. Reading a memtable or file needs {@link #retain()}. */
    View current() {
        return current;
    }

    View retain() {
        while (true) {
            View view = current;
            if (view.refs.tryRetain()) {
                return view;
            }
        }
    }

    void release(View view) {
        if (view.refs.release()) {
            view.generations().forEach(this::release);
            view.catalog.files().forEach(this::release);
        }
    }

    void release(DataFile file) {
        if (file.refs().release()) {
            retire(() -> {
                sources.forget(file);
                files.unmap(file);
            });
        }
    }

    void release(Generation generation) {
        if (generation.refs.release()) {
            retire(() -> free(generation));
        }
    }

    private void retire(Runnable free) {
        retired.add(free);
        onRetired.run();
    }

    private void free(Generation generation) {
        if (generations.remove(generation)) {
            sources.forget(generation.memtable);
            generation.memtable.close();
        }
    }

    /** Publishes a view made from the current one. It takes its own references, and the caller keeps theirs. */
    void change(UnaryOperator<View> change) {
        View old;
        changing.lock();
        try {
            old = current;
            View next = change.apply(old);
            next.generations().forEach(generation -> generation.refs.retain());
            next.catalog.files().forEach(file -> file.refs().retain());
            generations.add(next.active);
            current = next;
        } finally {
            changing.unlock();
        }
        release(old);
    }

    boolean hasRetired() {
        return !retired.isEmpty();
    }

    /** On return, all that was retired before the call has been freed, by this thread or another. */
    void freeRetired() {
        freeing.lock();
        try {
            for (Runnable free = retired.poll(); free != null; free = retired.poll()) {
                free.run();
            }
        } finally {
            freeing.unlock();
        }
    }

    /** The size of the flushed memtables that older views still hold. */
    long memtableBytesOutside(View view) {
        long oldestLive = view.generations().getLast().number;
        return generations.stream()
                .filter(generation -> generation.number < oldestLive)
                .mapToLong(generation -> generation.memtable.bytes())
                .sum();
    }

    /** Frees everything, whoever still holds it: their next read fails, and is reported as a closed store. */
    @Override
    public void close() {
        freeRetired();
        generations.forEach(this::free);
        files.close();
    }
}
