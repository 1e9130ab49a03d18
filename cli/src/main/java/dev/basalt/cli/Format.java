package dev.basalt.cli;

import dev.basalt.model.Column;
import dev.basalt.model.Schema;
import java.util.List;

/** The forms in which rows are printed. */
enum Format {
    TABLE,
    CSV,
    JSON;

    RowPrinter printer(Output out, Schema schema) {
        List<String> names = schema.columns().stream().map(Column::name).toList();
        return switch (this) {
            case TABLE -> new TablePrinter(out, "", names);
            case CSV -> new CsvPrinter(out, names);
            case JSON -> new JsonPrinter(out);
        };
    }
}
