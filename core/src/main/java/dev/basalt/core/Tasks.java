package dev.basalt.core;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Work that a caller hands to other threads and then waits for. */
public final class Tasks {
    /** For tasks that are long and few at a time. There is no pool to size, starve or shut down. */
    public static final Executor OWN_THREAD =
            task -> Thread.ofPlatform().name("basalt-task").daemon().start(task);

    private Tasks() {}

    /** Waits, whatever interrupts come, and throws what the task threw as it is. */
    public static <T extends @Nullable Object> T result(CompletableFuture<T> task) {
        try {
            return task.join();
        } catch (CompletionException e) {
            switch (e.getCause()) {
                case RuntimeException failure -> throw failure;
                case Error failure -> throw failure;
                case null, default -> throw e;
            }
        }
    }
}
