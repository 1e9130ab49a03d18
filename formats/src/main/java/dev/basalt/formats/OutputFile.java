package dev.basalt.formats;

import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import dev.basalt.formats.model.FileCompression;
import dev.basalt.formats.model.FileFormat;
import dev.basalt.formats.model.WriteOptions;
import dev.basalt.formats.spi.Field;
import dev.basalt.formats.spi.RowOutput;
import dev.basalt.model.FormatException;
import dev.basalt.scan.ColumnBatch;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Rows on their way through a format's writer and any compression, to a file or a stream. */
final class OutputFile implements AutoCloseable {
    private static final int BUFFER_BYTES = 256 << 10;

    private final String name;
    private final @Nullable PendingFile pending;
    private final Valve valve;
    private final OutputStream stream;
    private final RowOutput rows;

    private OutputFile(
            String name, @Nullable PendingFile pending, OutputStream sink, List<Field> fields, WriteOptions options)
            throws IOException {
        this.name = name;
        this.pending = pending;
        valve = new Valve(sink);
        stream = new BufferedOutputStream(
                switch (Objects.requireNonNull(options.compression())) {
                    case NONE -> valve;
                    case GZIP -> new GzipBlocks(valve);
                    case ZSTD ->
                        new ZstdOutputStreamNoFinalizer(valve).setChecksum(true).setWorkers(1);
                },
                BUFFER_BYTES);
        try {
            rows = Formats.write(stream, fields, options);
        } catch (IOException | RuntimeException | Error e) {
            abandon();
            throw e;
        }
    }

    static OutputFile create(Path path, List<Field> fields, WriteOptions options) {
        String name = path.toString();
        WriteOptions settled = settle(name, options);
        try {
            PendingFile pending = new PendingFile(path);
            return new OutputFile(name, pending, pending.stream(), fields, settled);
        } catch (IOException e) {
            throw unwritable(name, e);
        }
    }

    static OutputFile over(OutputStream stream, List<Field> fields, WriteOptions options) {
        String name = "the output";
        try {
            return new OutputFile(name, null, stream, fields, settle(name, options));
        } catch (IOException e) {
            throw unwritable(name, e);
        }
    }

    private static WriteOptions settle(String name, WriteOptions options) {
        FileFormat format = Formats.choose(options.format(), name);
        FileCompression byName = FileCompression.ofName(name);
        FileCompression compression = Objects.requireNonNullElse(options.compression(), byName);
        Formats.checkApplies(name, format, "--compression", format.isText() || compression == byName);
        Formats.checkApplies(name, format, "--spreadsheet", format.isDelimited() || !options.spreadsheet());
        Formats.checkApplies(name, format, "--delimiter", format.isDelimited() || options.delimiter() == null);
        Formats.checkApplies(name, format, "--no-header", format.isDelimited() || options.header());
        return options.withFormat(format).withCompression(compression);
    }

    void write(ColumnBatch batch) {
        try {
            rows.write(batch);
        } catch (IOException e) {
            throw unwritable(name, e);
        }
    }

    void finish() {
        try {
            rows.finish();
            stream.close();
            if (pending != null) {
                pending.commit();
            }
        } catch (IOException e) {
            throw unwritable(name, e);
        }
    }

    private static FormatException unwritable(String name, IOException cause) {
        String why = switch (cause) {
            case NoSuchFileException _ -> "its directory does not exist";
            case AccessDeniedException _ -> "permission is denied";
            case FileSystemException other -> other.getReason();
            default -> cause.getMessage();
        };
        return new FormatException("cannot write " + name + ": " + Objects.requireNonNullElse(why, cause), cause);
    }

    /** Deletes an unfinished file. Any thread may call. */
    void discard() {
        try (PendingFile _ = pending) {
            valve.shut = true;
        } catch (IOException e) {
            throw unwritable(name, e);
        }
    }

    private void abandon() throws IOException {
        discard();
        stream.close();
    }

    @Override
    public void close() {
        try (rows) {
            abandon();
        } catch (IOException e) {
            throw unwritable(name, e);
        }
    }

    /** Lets a compressor be closed, to free its memory, without giving a failed export the ending of a whole one. */
    private static final class Valve extends OutputStream {
        private final OutputStream sink;
        volatile boolean shut;

        Valve(OutputStream sink) {
            this.sink = sink;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            if (!shut) {
                sink.write(bytes, offset, length);
            }
        }

        @Override
        public void close() throws IOException {
            if (!shut) {
                sink.flush();
            }
        }
    }
}
