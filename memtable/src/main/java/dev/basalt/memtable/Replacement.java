package dev.basalt.memtable;

/** What takes a node's place when the writer needs room in it. */
sealed interface Replacement {
    /** A node for the same keys. */
    record One(Node node) implements Replacement {}

    /** Two nodes; {@code separator} is a version of the least key that belongs on the right. */
    record Two(Node left, long separator, Node right) implements Replacement {}
}
