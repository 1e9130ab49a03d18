package dev.basalt.crash;

import dev.basalt.Basalt;
import dev.basalt.Harness;
import dev.basalt.core.io.Directory;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.store.Settings;

/** Takes a store through a {@link History}, and knows how much of it a crash must spare. Any thread may ask. */
final class Player {
    private final History history;
    private final Directory disk;
    private final Settings settings;
    private Basalt db;
    private volatile int acknowledged;
    private volatile int durable;

    Player(History history, Directory disk, Settings settings) {
        this.history = history;
        this.disk = disk;
        this.settings = settings;
    }

    boolean hasNext() {
        return acknowledged < history.steps().size();
    }

    /** Of the step that is under way, or else the next. */
    History.Kind kind() {
        return history.steps().get(mostSteps() - 1).kind();
    }

    /** A step that throws can be tried again. */
    void step() {
        History.Step step = history.steps().get(acknowledged);
        switch (step.kind()) {
            case OPEN -> db = Harness.open(disk, settings);
            case CLOSE -> close();
            default -> step.action().accept(db);
        }
        if (settings.syncsEveryWrite() || step.kind() != History.Kind.COMMIT) {
            durable = acknowledged + 1;
        }
        acknowledged = mostSteps();
    }

    /** A close that returns vouches for every acknowledged write. */
    void close() {
        Basalt closing = db;
        db = null;
        if (closing != null) {
            closing.close();
            durable = acknowledged;
        }
    }

    /** Null while the store is closed. */
    Basalt db() {
        return db;
    }

    int acknowledged() {
        return acknowledged;
    }

    int leastSteps(SimulatedDirectory.Loss loss) {
        return loss == SimulatedDirectory.Loss.KEEP ? acknowledged : durable;
    }

    int mostSteps() {
        return Math.min(acknowledged + 1, history.steps().size());
    }
}
