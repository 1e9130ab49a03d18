package dev.basalt.core;

/** Writes one SSTable or stripe file, from one thread, in bounded memory. */
public interface SortedFileWriter {
    /** Adds the entry that the cursor stands on. Keys must ascend strictly, and the writer checks that they do. */
    void add(EntryCursor entry);

    /** About how large the file would be if it ended here. */
    long bytes();

    /** Writes what remains, and the footer, and syncs the file. */
    void finish();
}
