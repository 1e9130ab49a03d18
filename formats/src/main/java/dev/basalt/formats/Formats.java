package dev.basalt.formats;

import com.google.common.base.Joiner;
import dev.basalt.formats.arrow.ArrowInput;
import dev.basalt.formats.arrow.ArrowOutput;
import dev.basalt.formats.avro.AvroInput;
import dev.basalt.formats.avro.AvroOutput;
import dev.basalt.formats.bson.BsonInput;
import dev.basalt.formats.bson.BsonOutput;
import dev.basalt.formats.csv.CsvInput;
import dev.basalt.formats.csv.CsvOutput;
import dev.basalt.formats.json.JsonInput;
import dev.basalt.formats.json.JsonOutput;
import dev.basalt.formats.model.FileFormat;
import dev.basalt.formats.model.WriteOptions;
import dev.basalt.formats.parquet.ParquetInput;
import dev.basalt.formats.parquet.ParquetOutput;
import dev.basalt.formats.spi.Field;
import dev.basalt.formats.spi.InputFile;
import dev.basalt.formats.spi.RowInput;
import dev.basalt.formats.spi.RowOutput;
import dev.basalt.model.FormatException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The reader and the writer of each format. A format's library is loaded only when it is used. */
final class Formats {
    private Formats() {}

    static FileFormat choose(@Nullable FileFormat given, String name) {
        FileFormat format = given != null ? given : FileFormat.ofName(name);
        if (format == null) {
            throw new FormatException(
                    name + ": its name does not give its format, so say --format with one of "
                            + Joiner.on(", ").join(FileFormat.values()),
                    null);
        }
        return format;
    }

    static void checkApplies(String name, FileFormat format, String option, boolean applies) {
        if (!applies) {
            throw new FormatException(name + ": " + option + " does not apply to the format " + format, null);
        }
    }

    static RowInput read(InputFile file) {
        return switch (Objects.requireNonNull(file.options().format())) {
            case CSV, TSV -> CsvInput.open(file);
            case JSON, JSONL -> JsonInput.open(file);
            case PARQUET -> ParquetInput.open(file);
            case AVRO -> AvroInput.open(file);
            case ARROW, ARROWS -> ArrowInput.open(file);
            case BSON -> BsonInput.open(file);
        };
    }

    static RowOutput write(OutputStream out, List<Field> fields, WriteOptions options) throws IOException {
        return switch (Objects.requireNonNull(options.format())) {
            case CSV, TSV -> CsvOutput.open(out, fields, options);
            case JSON, JSONL -> JsonOutput.open(out, fields, options);
            case PARQUET -> ParquetOutput.open(out, fields);
            case AVRO -> AvroOutput.open(out, fields);
            case ARROW -> ArrowOutput.file(out, fields);
            case ARROWS -> ArrowOutput.stream(out, fields);
            case BSON -> BsonOutput.open(out, fields);
        };
    }
}
