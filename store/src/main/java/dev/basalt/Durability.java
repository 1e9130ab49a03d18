package dev.basalt;

/** What a write has survived by the time it is acknowledged. */
public enum Durability {
    /** Power loss. Concurrent writes share one sync. The default. */
    SYNC,
    /** The death of the process. The log is synced within a second, so power loss can cost the latest writes. */
    BUFFERED
}
