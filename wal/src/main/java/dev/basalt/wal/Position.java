package dev.basalt.wal;

/** A place in the log: a file's number and an offset in that file. */
record Position(long number, int offset) {
    boolean isAfter(Position other) {
        return number != other.number ? number > other.number : offset > other.offset;
    }
}
