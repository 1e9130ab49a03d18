package dev.basalt.formats.model;

import com.google.common.base.Splitter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The kinds of file that can be imported and exported. */
public enum FileFormat {
    CSV("csv"),
    TSV("tsv", "tab"),
    /** One array of objects. */
    JSON("json"),
    /** One object a line. */
    JSONL("jsonl", "ndjson"),
    PARQUET("parquet", "pq"),
    AVRO("avro"),
    /** Arrow IPC in the file form. The stream form is read too. */
    ARROW("arrow", "feather", "ipc"),
    /** Arrow IPC in the stream form. The file form is read too. */
    ARROWS("arrows", "stream"),
    BSON("bson");

    private final String extensions;

    FileFormat(String... extensions) {
        this.extensions = String.join(" ", extensions);
    }

    /** The format that a file's name ends with, before any {@code .gz} or {@code .zst}; null if there is none. */
    public static @Nullable FileFormat ofName(String fileName) {
        String name = FileCompression.ofName(fileName).strip(fileName.toLowerCase(Locale.ROOT));
        for (FileFormat format : values()) {
            for (String extension : Splitter.on(' ').split(format.extensions)) {
                if (name.endsWith("." + extension)) {
                    return format;
                }
            }
        }
        return null;
    }

    public boolean isText() {
        return isDelimited() || this == JSON || this == JSONL;
    }

    public boolean isDelimited() {
        return this == CSV || this == TSV;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
