package dev.basalt.server.keyspace;

import java.util.function.Supplier;

/** Is shown the entries of a range, one by one. */
public interface Visitor {
    /** Returns whether to go on. The value is copied only if it is asked for, which must be within this call. */
    boolean visit(byte[] name, Supplier<byte[]> value);
}
