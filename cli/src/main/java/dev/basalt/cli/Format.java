package dev.basalt.cli;

import dev.basalt.model.Schema;
import dev.basalt.sql.model.ResultColumn;
import java.util.List;

/** The forms in which rows are printed. */
enum Format {
    TABLE,
    CSV,
    JSON;

    static List<ResultColumn> columnsOf(Schema schema) {
        return schema.columns().stream()
                .map(column -> new ResultColumn(column.name(), column.type(), column.nullable()))
                .toList();
    }

    RowPrinter printer(Output out, Schema schema) {
        return printer(out, columnsOf(schema));
    }

    RowPrinter printer(Output out, List<ResultColumn> columns) {
        List<String> names = columns.stream().map(ResultColumn::name).toList();
        return switch (this) {
            case TABLE -> new TablePrinter(out, "", names);
            case CSV -> new CsvPrinter(out, names);
            case JSON -> new JsonPrinter(out, columns);
        };
    }
}
