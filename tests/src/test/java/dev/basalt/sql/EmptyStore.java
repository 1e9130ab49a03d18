package dev.basalt.sql;

import dev.basalt.Basalt;
import dev.basalt.Durability;
import dev.basalt.Options;
import dev.basalt.core.testing.ManualClock;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a new store, and a session on it. */
abstract class EmptyStore {
    final ManualClock clock = new ManualClock();
    Basalt store;
    Session session;

    @BeforeEach
    void open(@TempDir Path directory) {
        store = Basalt.open(
                directory,
                Options.defaults().withDurability(Durability.BUFFERED).withClock(clock));
        session = new Session(store);
    }

    @AfterEach
    void close() {
        session.close();
        store.close();
    }
}
