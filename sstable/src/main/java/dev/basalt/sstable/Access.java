package dev.basalt.sstable;

/** Why data is being read, which decides how it is fetched, checked and cached. */
enum Access {
    /** A get, or the start of a scan: only what is asked for should come from disk. */
    POINT,
    /** A scan under way, which gains from the kernel's read-ahead. */
    SCAN,
    /** A scan that checks everything afresh and leaves the cache alone. */
    CHECKED
}
