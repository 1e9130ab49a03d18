package dev.basalt.server.net;

import dev.basalt.server.command.Instance;
import dev.basalt.server.command.Lane;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;

/**
 * Runs every command that writes, on one thread. It gives each waiting connection a turn, waits for one sync, and only
 * then lets their replies go. The next group gathers meanwhile, so the slower the sync, the more writes share it.
 */
final class Writer {
    /** The connections that one event loop handed over in one round. */
    private record Party(Loop loop, List<Connection> connections) {}

    private final Instance instance;
    private final Executor thread;
    private final Queue<Party> waiting = new ConcurrentLinkedQueue<>();

    Writer(Instance instance, Executor thread) {
        this.instance = instance;
        this.thread = thread;
    }

    void submit(Loop loop, List<Connection> connections) {
        waiting.add(new Party(loop, connections));
        thread.execute(this::runGroup);
    }

    private void runGroup() {
        List<Party> group = new ArrayList<>();
        long sequence = 0;
        // This ends, since a connection that has had its turn cannot come back before the group is done.
        for (Party party = waiting.poll(); party != null; party = waiting.poll()) {
            group.add(party);
            for (Connection connection : party.connections) {
                sequence = Math.max(sequence, connection.runTurn(Lane.WRITER));
            }
        }
        if (group.isEmpty()) {
            return;
        }
        instance.writeGroups.increment();
        try {
            instance.store.engine().committer().awaitPublished(sequence);
        } catch (RuntimeException | Error e) {
            group.forEach(party -> party.connections.forEach(connection -> connection.retract(e)));
        }
        for (Party party : group) {
            party.loop.execute(() -> party.connections.forEach(Connection::resume));
        }
    }
}
