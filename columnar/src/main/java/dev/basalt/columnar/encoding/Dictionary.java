package dev.basalt.columnar.encoding;

/** Values stored as their places in a sorted list of the distinct ones, so that codes compare as the values do. */
public sealed interface Dictionary permits LongDictionary, StringDictionary {
    int size();

    LongValues codes();
}
