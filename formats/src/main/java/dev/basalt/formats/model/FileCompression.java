package dev.basalt.formats.model;

import com.google.common.io.Files;
import java.util.Locale;

/** What is wrapped around a whole file. */
public enum FileCompression {
    NONE,
    GZIP,
    ZSTD;

    public static FileCompression ofName(String fileName) {
        return switch (Files.getFileExtension(fileName).toLowerCase(Locale.ROOT)) {
            case "gz", "gzip" -> GZIP;
            case "zst", "zstd" -> ZSTD;
            default -> NONE;
        };
    }

    String strip(String fileName) {
        return this == NONE ? fileName : fileName.substring(0, fileName.lastIndexOf('.'));
    }
}
