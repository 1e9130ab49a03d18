package dev.basalt.core.row;

/** Numbered byte strings in one array, to which an encoder can add without allocating. */
public interface StringSink {
    /** Adds a copy of the bytes, and returns its index. */
    int add(byte[] source, int offset, int length);

    /** Adds a string whose bytes the caller then writes, and returns its index. */
    int extend(int length);

    byte[] array();

    int offset(int index);
}
