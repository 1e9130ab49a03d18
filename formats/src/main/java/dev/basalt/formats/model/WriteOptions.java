package dev.basalt.formats.model;

import org.jspecify.annotations.Nullable;

/**
 * How a file is written. Text is always UTF-8. A null leaves the matter to the file's name.
 *
 * @param delimiter for CSV, in place of the comma
 * @param header whether CSV and TSV begin with the columns' names
 * @param spreadsheet whether CSV and TSV are written so that no text cell can run as a formula
 */
public record WriteOptions(
        @Nullable FileFormat format,
        @Nullable FileCompression compression,
        @Nullable Character delimiter,
        boolean header,
        boolean spreadsheet) {
    public static WriteOptions defaults() {
        return new WriteOptions(null, null, null, true, false);
    }

    public WriteOptions withFormat(@Nullable FileFormat value) {
        return new WriteOptions(value, compression, delimiter, header, spreadsheet);
    }

    public WriteOptions withCompression(@Nullable FileCompression value) {
        return new WriteOptions(format, value, delimiter, header, spreadsheet);
    }

    public WriteOptions withDelimiter(@Nullable Character value) {
        return new WriteOptions(format, compression, value, header, spreadsheet);
    }

    public WriteOptions withHeader(boolean value) {
        return new WriteOptions(format, compression, delimiter, value, spreadsheet);
    }

    public WriteOptions withSpreadsheet(boolean value) {
        return new WriteOptions(format, compression, delimiter, header, value);
    }
}
