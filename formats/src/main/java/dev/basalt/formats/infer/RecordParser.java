package dev.basalt.formats.infer;

/** Parses a chunk's records into a block. One is made for each block, and used by one thread at a time. */
@FunctionalInterface
public interface RecordParser {
    /** Ends each record with {@link Block#endRecord} or {@link Block#dropRecord}. */
    void parse(Chunk chunk);
}
