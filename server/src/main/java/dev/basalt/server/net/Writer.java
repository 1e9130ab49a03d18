package dev.basalt.server.net;

import dev.basalt.server.command.Instance;
import dev.basalt.server.command.Lane;
import dev.basalt.store.DirectAccess;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/**
 * Runs every command that writes, on one thread. It gives each waiting connection a turn, waits for one sync, and only
 * then lets their replies go. The next group gathers meanwhile, so the slower the sync, the more writes share it.
 *
 * <p>While more waits than one group holds, a second thread takes over the syncs, and this one goes on writing.
 */
final class Writer {
    /** So many writes take about as long as a quick sync. */
    private static final int GROUP_WRITES = 256;

    private final Instance instance;
    private final Executor writing;
    private final Executor syncing;
    private final Queue<Connection> waiting = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean due = new AtomicBoolean();
    private final AtomicInteger handedOver = new AtomicInteger();

    Writer(Instance instance, Executor writing, Executor syncing) {
        this.instance = instance;
        this.writing = writing;
        this.syncing = DirectAccess.syncsEveryWrite(instance.store.engine()) ? syncing : Runnable::run;
    }

    void submit(List<Connection> connections) {
        waiting.addAll(connections);
        if (!due.getAndSet(true)) {
            writing.execute(this::run);
        }
    }

    private void run() {
        due.set(false);
        while (!waiting.isEmpty()) {
            runGroup();
        }
    }

    private void runGroup() {
        List<Connection> group = new ArrayList<>();
        long first = 0;
        long last = 0;
        // This ends, since a connection that has had its turn cannot come back before the group is done.
        while (last - first < GROUP_WRITES && !waiting.isEmpty()) {
            group.add(waiting.remove());
            last = Math.max(last, group.getLast().runTurn(Lane.WRITER));
            first = first == 0 ? last : first;
        }
        long sequence = last;
        // Never both threads at once, or the log would hold each sync back for the other to join it.
        if (waiting.isEmpty() && handedOver.get() == 0) {
            awaitSync(group, sequence);
            release(group);
        } else {
            handedOver.incrementAndGet();
            syncing.execute(() -> {
                awaitSync(group, sequence);
                handedOver.decrementAndGet();
                release(group);
            });
        }
    }

    private void awaitSync(List<Connection> group, long sequence) {
        instance.writeGroups.increment();
        try {
            instance.store.engine().committer().awaitPublished(sequence);
        } catch (RuntimeException | Error e) {
            group.forEach(connection -> connection.retract(e));
        }
    }

    private static void release(List<Connection> group) {
        group.stream()
                .collect(Collectors.groupingBy(connection -> connection.loop))
                .forEach((loop, connections) -> loop.execute(() -> connections.forEach(Connection::resume)));
    }
}
