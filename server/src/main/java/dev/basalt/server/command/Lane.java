package dev.basalt.server.command;

/** The threads that a command may run on. Each kind of slow work has its own, so that it delays no other kind. */
public enum Lane {
    /** Quick, and waits for nothing: an event loop will do. */
    ANY,

    /** Needs the store to itself, and then a sync. */
    WRITER,

    /** Reads much. */
    SCAN,

    SQL,

    /** Flushes, compacts, cools or changes tags. */
    UPKEEP
}
