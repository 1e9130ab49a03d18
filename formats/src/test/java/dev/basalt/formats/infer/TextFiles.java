package dev.basalt.formats.infer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Lists;
import dev.basalt.formats.csv.CsvInput;
import dev.basalt.formats.csv.CsvOutput;
import dev.basalt.formats.json.JsonInput;
import dev.basalt.formats.json.JsonOutput;
import dev.basalt.formats.model.FileFormat;
import dev.basalt.formats.model.ReadOptions;
import dev.basalt.formats.model.Rejected;
import dev.basalt.formats.model.WriteOptions;
import dev.basalt.formats.spi.BatchBuilder;
import dev.basalt.formats.spi.Field;
import dev.basalt.formats.spi.InputFile;
import dev.basalt.formats.spi.RowInput;
import dev.basalt.formats.spi.RowOutput;
import dev.basalt.formats.text.ValueText;
import dev.basalt.model.FormatException;
import dev.basalt.scan.ColumnBatch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Reads and writes text files for tests, and shows a table on one line: its columns, then each row. */
public final class TextFiles {
    public final List<String> notes = new ArrayList<>();
    public final List<Rejected> rejects = new ArrayList<>();
    private final Path directory;
    private int scratchFiles;

    public TextFiles(Path directory) {
        this.directory = directory;
    }

    public static ReadOptions.Builder as(FileFormat format) {
        return ReadOptions.builder().format(format);
    }

    public ReadOptions.Builder rejecting(FileFormat format) {
        return as(format).rejects(rejects::add);
    }

    public RowInput open(Path path, ReadOptions.Builder options) {
        notes.clear();
        rejects.clear();
        InputFile file = new InputFile(
                "in", path, options.build(), Map.of(), notes::add, () -> directory.resolve("scratch" + scratchFiles++));
        return file.options().format().isDelimited() ? CsvInput.open(file) : JsonInput.open(file);
    }

    public RowInput open(byte[] bytes, ReadOptions.Builder options) {
        try {
            return open(Files.write(directory.resolve("in"), bytes), options);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String read(String text, ReadOptions.Builder options) {
        return show(open(text.getBytes(UTF_8), options));
    }

    public String refusal(String text, ReadOptions.Builder options) {
        return assertThrows(FormatException.class, () -> read(text, options)).getMessage();
    }

    public List<String> rejectedPlaces() {
        return rejects.stream().map(Rejected::place).toList();
    }

    public static String show(RowInput input) {
        StringJoiner text = new StringJoiner(" / ");
        text.add(input.fields().stream()
                .map(field -> field.name() + " " + field.type())
                .collect(Collectors.joining("|")));
        for (List<Object> row : rows(input)) {
            text.add(row.stream()
                    .map(value -> value == null ? "(null)" : ValueText.format(value))
                    .collect(Collectors.joining("|")));
        }
        return text.toString();
    }

    /** Reads the rest, and closes the input. */
    public static List<List<Object>> rows(RowInput input) {
        try (input) {
            List<List<Object>> rows = new ArrayList<>();
            for (ColumnBatch batch = input.next(); batch != null; batch = input.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    Object[] values = new Object[batch.width()];
                    for (int i = 0; i < values.length; i++) {
                        values[i] = batch.column(i).get(row);
                    }
                    rows.add(Arrays.asList(values));
                }
            }
            return rows;
        }
    }

    public static String write(List<Field> fields, List<List<Object>> rows, WriteOptions options) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        BatchBuilder builder = new BatchBuilder(fields);
        try (RowOutput output = options.format().isDelimited()
                ? CsvOutput.open(bytes, fields, options)
                : JsonOutput.open(bytes, fields, options)) {
            for (List<List<Object>> part : Lists.partition(rows, ColumnBatch.CAPACITY)) {
                builder.clear();
                for (List<Object> row : part) {
                    for (int i = 0; i < row.size(); i++) {
                        builder.set(i, row.get(i));
                    }
                    builder.endRow();
                }
                output.write(builder.batch());
            }
            output.finish();
        }
        return bytes.toString(UTF_8);
    }

    public static void assertSays(Object message, String... parts) {
        for (String part : parts) {
            assertTrue(message.toString().contains(part), () -> "no " + part + " in " + message);
        }
    }
}
