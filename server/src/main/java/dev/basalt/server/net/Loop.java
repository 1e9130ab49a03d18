package dev.basalt.server.net;

import io.netty.util.concurrent.EventExecutor;
import java.util.ArrayList;
import java.util.List;

/** What the connections of one event loop share. Only {@link #execute} is for other threads. */
final class Loop {
    static final int READ_BYTES = 64 << 10;

    /** Input is parsed from the heap, where it is quicker to read byte by byte. */
    final byte[] input = new byte[READ_BYTES];

    private final EventExecutor thread;
    private final Writer writer;
    private List<Connection> forWriter = new ArrayList<>();

    Loop(EventExecutor thread, Writer writer) {
        this.thread = thread;
        this.writer = writer;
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
                writer.submit(this, forWriter);
                forWriter = new ArrayList<>();
            });
        }
        forWriter.add(connection);
    }
}
