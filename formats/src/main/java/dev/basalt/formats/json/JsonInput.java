package dev.basalt.formats.json;

import static java.util.Objects.requireNonNullElse;

import dev.basalt.formats.infer.Dialect;
import dev.basalt.formats.infer.TextInput;
import dev.basalt.formats.spi.InputFile;
import dev.basalt.formats.spi.RowInput;

/** Reads JSON and JSON Lines. Either name serves for either layout. */
public final class JsonInput {
    private JsonInput() {}

    /** Reads the whole file, to settle its columns and their types. */
    public static RowInput open(InputFile file) {
        return TextInput.read(
                file,
                Dialect.JSON,
                () -> new JsonCutter(file),
                cutter -> cutter.skipLines(requireNonNullElse(file.options().skipLines(), 0)),
                JsonRecords::new);
    }
}
