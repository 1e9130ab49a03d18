package dev.basalt.formats.spi;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.google.common.io.CountingInputStream;
import dev.basalt.formats.model.FileCompression;
import dev.basalt.formats.model.FileFormat;
import dev.basalt.formats.model.ReadOptions;
import dev.basalt.formats.model.Rejected;
import dev.basalt.model.ColumnType;
import dev.basalt.model.FormatException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** A file to be read, with what the user said about it. Standard input has been copied to a file by now. */
public final class InputFile {
    private static final int BUFFER_BYTES = 64 << 10;
    private static final int ZSTD_MAGIC = 0xFD2FB528;

    private final String name;
    private final Path path;
    private final ReadOptions options;
    private final Map<String, ColumnType> tableTypes;
    private final Consumer<String> notes;

    private final ScratchFiles scratch;
    private final long size;
    private final FileCompression compression;
    private volatile @Nullable CountingInputStream latest;

    /** Names a new file for temporary use. */
    public interface ScratchFiles {
        Path next() throws IOException;
    }

    /** For a file that no table awaits. */
    public InputFile(Path path, ReadOptions options, Consumer<String> notes) {
        this(path.toString(), path, options, Map.of(), notes);
    }

    /** With scratch files in the system's temporary directory. */
    public InputFile(
            String name, Path path, ReadOptions options, Map<String, ColumnType> tableTypes, Consumer<String> notes) {
        this(name, path, options, tableTypes, notes, () -> Files.createTempFile("basalt", null));
    }

    public InputFile(
            String name,
            Path path,
            ReadOptions options,
            Map<String, ColumnType> tableTypes,
            Consumer<String> notes,
            ScratchFiles scratch) {
        this.name = name;
        this.path = path;
        this.options = options;
        this.tableTypes = tableTypes;
        this.notes = notes;
        this.scratch = scratch;

        try (InputStream in = Files.newInputStream(path)) {
            size = Files.size(path);
            int magic = ByteBuffer.wrap(Arrays.copyOf(in.readNBytes(Integer.BYTES), Integer.BYTES))
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .getInt();
            FileFormat format = options.format();
            if (format != null && !format.isText() && FileCompression.ofName(path.toString()) == FileCompression.NONE) {
                // A BSON document's length can look like either magic number, so only the name counts.
                magic = 0;
            }
            boolean gzipped = (magic & 0xFFFF) == GZIPInputStream.GZIP_MAGIC;
            compression =
                    gzipped ? FileCompression.GZIP : magic == ZSTD_MAGIC ? FileCompression.ZSTD : FileCompression.NONE;
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** What messages call the file. */
    public String name() {
        return name;
    }

    /** For reading by position, which needs a {@link #compression()} of none. Only text is ever compressed here. */
    public Path path() {
        return path;
    }

    public long size() {
        return size;
    }

    public FileCompression compression() {
        return compression;
    }

    public ReadOptions options() {
        return options;
    }

    /** The columns of the table that the rows will join, if it exists. The file need not have them all. */
    public Map<String, ColumnType> tableTypes() {
        return tableTypes;
    }

    /** An empty file that goes when it is closed. It lies on the store's disk, as the system's may be small or in memory. */
    public FileChannel openScratch() throws IOException {
        return FileChannel.open(
                scratch.next(),
                StandardOpenOption.CREATE,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    /** The bytes from their start, decompressed and buffered. It may be called any number of times. */
    public InputStream open() throws IOException {
        CountingInputStream raw = new CountingInputStream(Files.newInputStream(path));
        latest = raw;
        try {
            InputStream plain = switch (compression) {
                case NONE -> raw;
                case GZIP -> new GZIPInputStream(raw, BUFFER_BYTES);
                case ZSTD -> new ZstdInputStreamNoFinalizer(raw);
            };
            return new BufferedInputStream(plain, BUFFER_BYTES);
        } catch (IOException e) {
            raw.close();
            throw e;
        }
    }

    /** Makes the stream opened last fail, to end a long pass from another thread. */
    public void breakOff() {
        CountingInputStream stream = latest;
        try (stream) {
            latest = null;
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** The share of the file that the stream opened last has read, from 0 to 1. */
    public double progress() {
        CountingInputStream stream = latest;
        return stream == null ? 0 : (double) stream.getCount() / Math.max(1, size);
    }

    /** Tells the user of a choice that they might not expect, in one sentence. */
    public void note(String sentence) {
        notes.accept(sentence);
    }

    /** Sets a bad record aside if the user asked for that, and otherwise throws. Call it once for a record, in order. */
    public synchronized void reject(String place, String reason, String record) {
        Consumer<Rejected> rejects = options.rejects();
        if (rejects == null) {
            throw problem(place, reason + ". --rejects FILE sets such records aside");
        }
        rejects.accept(new Rejected(place, reason, record));
    }

    public FormatException problem(String what) {
        return new FormatException(name + ": " + what, null);
    }

    public FormatException problem(String place, String what) {
        return new FormatException(name + ", " + place + ": " + what, null);
    }

    /** For what the file system or a format's library threw. */
    public FormatException unreadable(Exception cause) {
        return unreadable(name, cause);
    }

    public static FormatException unreadable(String name, Exception cause) {
        String why = switch (cause) {
            case NoSuchFileException _ -> "there is no such file";
            case AccessDeniedException _ -> "permission to read it is denied";
            case EOFException _ -> "it ends too soon";
            default -> "it cannot be read: " + Objects.requireNonNullElse(cause.getMessage(), cause.toString());
        };
        return new FormatException(name + ": " + why, cause);
    }
}
