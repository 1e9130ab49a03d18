package dev.basalt.formats;

import dev.basalt.formats.model.FileCompression;
import dev.basalt.formats.model.FileFormat;
import dev.basalt.formats.model.ReadOptions;
import dev.basalt.formats.model.Rejected;
import dev.basalt.formats.spi.InputFile;
import dev.basalt.model.ColumnType;
import dev.basalt.model.FormatException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where an import's bytes come from: a path, or else a stream. */
record Source(String name, @Nullable Path path, @Nullable InputStream stream) {
    /** Readers take several passes, and some read by position, so anything but a plain file is first copied to one. */
    InputFile open(
            ReadOptions given,
            @Nullable Consumer<Rejected> rejects,
            Map<String, ColumnType> tableTypes,
            Consumer<String> notes,
            Scratch scratch) {
        checkPath();
        FileFormat format = Formats.choose(given.format(), name);
        checkOptions(given, format);
        ReadOptions options = new ReadOptions(
                format,
                given.encoding(),
                given.nulls(),
                given.types(),
                given.delimiter(),
                given.skipLines(),
                given.header(),
                given.padShortRows(),
                given.decimalMark(),
                given.dateOrder(),
                rejects);
        try {
            InputFile file = new InputFile(name, plainFile(scratch), options, tableTypes, notes, scratch::newFile);
            if (format.isText() || file.compression() == FileCompression.NONE) {
                return file;
            }
            try (InputStream decompressed = file.open()) {
                return new InputFile(name, scratch.copyOf(decompressed), options, tableTypes, notes, scratch::newFile);
            }
        } catch (IOException e) {
            throw InputFile.unreadable(name, e);
        }
    }

    private void checkPath() {
        if (path != null && Files.notExists(path)) {
            throw InputFile.unreadable(name, new NoSuchFileException(name));
        } else if (path != null && Files.isDirectory(path)) {
            throw new FormatException(name + ": is a directory, and an import reads one file", null);
        }
    }

    private Path plainFile(Scratch scratch) throws IOException {
        if (path == null) {
            return scratch.copyOf(Objects.requireNonNull(stream));
        } else if (Files.isRegularFile(path)) {
            return path;
        }
        try (InputStream pipe = Files.newInputStream(path)) {
            return scratch.copyOf(pipe);
        }
    }

    /** An option that would be ignored is more likely a mistake than a wish. */
    private void checkOptions(ReadOptions options, FileFormat format) {
        boolean delimited = format.isDelimited();
        refuse(format, "--delimiter", !delimited && options.delimiter() != null);
        refuse(format, "--skip", !delimited && options.skipLines() != null);
        refuse(format, "--header", !delimited && options.header() != null);
        refuse(format, "--pad-short-rows", !delimited && options.padShortRows());
        refuse(format, "--null", !format.isText() && !options.nulls().isEmpty());
        refuse(format, "--encoding", !format.isText() && !options.encoding().equals(StandardCharsets.UTF_8));
        refuse(format, "--decimal-mark", !format.isText() && options.decimalMark() != null);
        refuse(format, "--date-order", !format.isText() && options.dateOrder() != null);
    }

    private void refuse(FileFormat format, String option, boolean misplaced) {
        Formats.checkApplies(name, format, option, !misplaced);
    }

    void checkIsNot(@Nullable Path rejects) {
        try {
            if (path != null && rejects != null && Files.exists(rejects) && Files.isSameFile(path, rejects)) {
                throw new FormatException(name + ": --rejects would overwrite it, so name another file", null);
            }
        } catch (IOException e) {
            throw InputFile.unreadable(name, e);
        }
    }
}
