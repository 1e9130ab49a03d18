package dev.basalt.server.net;

import dev.basalt.server.command.Lane;
import io.netty.util.concurrent.EventExecutor;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** What the connections of one event loop share. Only {@link #execute} is for other threads. */
final class Loop {
    static final int READ_BYTES = 64 << 10;

    /** Enough to keep the helper busy while the loop runs a turn itself. */
    private static final int HELPER_TURNS = 16;

    /** Input is parsed from the heap, where it is quicker to read byte by byte. */
    final byte[] input = new byte[READ_BYTES];

    private final EventExecutor thread;
    private final Writer writer;
    private final Executor helper;
    private final AtomicInteger turnsWithHelper = new AtomicInteger();
    private List<Connection> forWriter = new ArrayList<>();
    private @Nullable Connection lastOffered;

    Loop(EventExecutor thread, Writer writer, Executor helper) {
        this.thread = thread;
        this.writer = writer;
        this.helper = helper;
    }

    void execute(Runnable task) {
        if (!thread.isShuttingDown()) {
            thread.execute(task);
        }
    }

    /** Hands over when all the sockets that are ready have been read, so that the writer is woken once for them all. */
    void sendToWriter(Connection connection) {
        if (forWriter.isEmpty()) {
            execute(() -> {
                writer.submit(forWriter);
                forWriter = new ArrayList<>();
            });
        }
        forWriter.add(connection);
    }

    /**
     * Gives a long run of reads to a second thread, unless that has enough to do, or this client is the only one with
     * such runs and would just wait longer. More event loops would use the cores too, but slow clients that do not
     * pipeline, since each loop would go to sleep more often.
     */
    boolean offerToHelper(Connection connection) {
        boolean taken = turnsWithHelper.get() < HELPER_TURNS && !connection.equals(lastOffered);
        lastOffered = connection;
        if (taken) {
            turnsWithHelper.incrementAndGet();
            helper.execute(() -> {
                connection.runTurn(Lane.ANY);
                turnsWithHelper.decrementAndGet();
                execute(connection::resume);
            });
        }
        return taken;
    }
}
