package dev.basalt.core.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.model.CorruptionException;
import dev.basalt.model.UnsupportedFormatException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;

/** The kinds of file in a store. Each begins with its kind's four-byte magic and a four-byte format version. */
public enum FileKind {
    MANIFEST("", "BSMF"),
    LOG(".wal", "BSWL"),
    SSTABLE(".sst", "BSST"),
    STRIPES(".stripes", "BSCS");

    public static final int HEADER_BYTES = 8;
    public static final int VERSION = 1;

    private final String extension;
    private final String magic;

    FileKind(String extension, String magic) {
        this.extension = extension;
        this.magic = magic;
    }

    public String fileName(long number) {
        String digits = Long.toString(number);
        return "0".repeat(Math.max(0, 6 - digits.length())) + digits + extension;
    }

    /** The number in a name that {@link #fileName} gives, or -1 for any other name. */
    public long numberOf(String name) {
        String digits = name.substring(0, Math.max(0, name.length() - extension.length()));
        if (digits.isEmpty() || digits.length() > 18 || !digits.chars().allMatch(c -> c >= '0' && c <= '9')) {
            return -1;
        }
        long number = Long.parseLong(digits);
        return fileName(number).equals(name) ? number : -1;
    }

    public byte[] header() {
        return new ByteWriter().raw(magic.getBytes(UTF_8)).fixedInt(VERSION).toArray();
    }

    /** A file's first bytes, with zeros for those that it lacks. */
    public static byte[] readHeader(Directory directory, String name) {
        byte[] found = new byte[HEADER_BYTES];
        try (Directory.InputFile file = directory.open(name)) {
            file.read(0, found, 0, (int) Math.min(found.length, file.size()));
        }
        return found;
    }

    /** Stripes if the file begins as they do, whatever its name, and otherwise an SSTable. */
    public static FileKind ofDataFile(Directory directory, String name) {
        return Arrays.equals(readHeader(directory, name), 0, 4, STRIPES.header(), 0, 4) ? STRIPES : SSTABLE;
    }

    void checkMagic(Path file, byte[] header) {
        if (!Arrays.equals(header, 0, 4, header(), 0, 4)) {
            throw new CorruptionException(
                    file, 0, "it does not begin as a Basalt " + name().toLowerCase(Locale.ROOT) + " file does");
        }
    }

    /** Call this once a checksum over the header has passed, so that damage is not mistaken for another version. */
    public void checkHeader(Path file, byte[] header) {
        checkMagic(file, header);
        int version = new ByteReader(header, 4, 4).fixedInt();
        if (version != VERSION) {
            throw new UnsupportedFormatException(file, version, VERSION);
        }
    }
}
