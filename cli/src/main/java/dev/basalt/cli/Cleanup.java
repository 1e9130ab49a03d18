package dev.basalt.cli;

import java.util.concurrent.locks.LockSupport;

/** Undoes unfinished work when its block ends, or when a signal ends the process first. */
final class Cleanup implements AutoCloseable {
    private final Runnable undo;
    private final Thread hook = new Thread(this::undoOnce);
    private boolean due = true;

    Cleanup(Runnable undo) {
        this.undo = undo;
        Runtime.getRuntime().addShutdownHook(hook);
    }

    /** The work is finished, and stays. */
    synchronized void cancel() {
        due = false;
    }

    private synchronized void undoOnce() {
        if (due) {
            due = false;
            undo.run();
        }
    }

    @Override
    public void close() {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException exiting) {
            // The hook has the work in hand, and the failure that it causes in this thread is no news.
            while (true) {
                LockSupport.park();
            }
        }
        undoOnce();
    }
}
