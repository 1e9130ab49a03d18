package dev.basalt.formats.model;

/**
 * A record that an import set aside.
 *
 * @param place such as {@code line 12}
 * @param record its text, as near to the file's as the reader knows it
 */
public record Rejected(String place, String reason, String record) {}
