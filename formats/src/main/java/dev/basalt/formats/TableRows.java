package dev.basalt.formats;

import com.google.common.primitives.Ints;
import dev.basalt.bulk.load.Batches;
import dev.basalt.bulk.load.RefusedRow;
import dev.basalt.bulk.load.RowNumbers;
import dev.basalt.formats.spi.Field;
import dev.basalt.formats.spi.InputFile;
import dev.basalt.formats.spi.RowInput;
import dev.basalt.formats.text.Escapes;
import dev.basalt.formats.text.ValueText;
import dev.basalt.model.Column;
import dev.basalt.model.FormatException;
import dev.basalt.model.LimitException;
import dev.basalt.model.Schema;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** A file's rows as a table's: matched by name, converted, numbered, and with those that do not fit set aside. */
final class TableRows implements BatchCursor {
    private static final int ABSENT = -1;
    private static final int NUMBERS = -2;

    private final InputFile file;
    private final RowInput input;
    private final Schema schema;
    private final String table;
    /** For each of the table's columns, its place in the file. */
    private final int[] places;

    private final ColumnVector[] vectors;
    /** For the columns that are not the file's own vectors. */
    private final @Nullable ColumnVector[] own;

    private final ColumnBatch batch;
    private final long lastNumber;
    private final NavigableMap<Integer, String> faults = new TreeMap<>();
    /** For each row that was set aside here, how many had been kept before it. */
    private final LongStream.Builder gaps = LongStream.builder();

    private @Nullable ColumnBatch sound;
    private long read;
    private long kept;

    TableRows(InputFile file, RowInput input, Schema schema, String table, long lastNumber) {
        this.file = file;
        this.input = input;
        this.schema = schema;
        this.table = table;
        this.lastNumber = lastNumber;
        places = match(file, input.fields(), schema, table);
        vectors = new ColumnVector[places.length];
        own = new ColumnVector[places.length];
        batch = new ColumnBatch(vectors);
    }

    static int[] match(InputFile file, List<Field> fields, Schema schema, String table) {
        List<String> names = schema.columns().stream().map(Column::name).toList();
        int[] places = new int[names.size()];
        Arrays.fill(places, ABSENT);
        for (int place = 0; place < fields.size(); place++) {
            String name = fields.get(place).name();
            int column = schema.has(name) ? schema.indexOf(name) : Destination.find(names, name);
            if (column < 0 || places[column] != ABSENT) {
                throw file.problem("table " + table + " has no column for its " + name + "; the table's are "
                        + String.join(", ", names) + ". --replace with --key makes a table with the file's columns");
            }
            places[column] = place;
        }
        for (int i = 0; i < places.length; i++) {
            Column column = schema.columns().get(i);
            if (places[i] == ABSENT
                    && RowNumbers.areKeyOf(schema)
                    && schema.key().contains(column)) {
                places[i] = NUMBERS;
            } else if (places[i] == ABSENT && !column.nullable() && !fields.isEmpty()) {
                throw file.problem("has no column " + column.name() + ", which table " + table + " needs");
            }
        }
        return places;
    }

    boolean areNumbered() {
        return Ints.contains(places, NUMBERS);
    }

    /** The rows given out so far. */
    long count() {
        return kept;
    }

    @Override
    public @Nullable ColumnBatch next() {
        for (ColumnBatch given = input.next(); given != null; given = input.next()) {
            fill(given);
            ColumnBatch rows = faults.isEmpty() ? batch : withoutFaults(given);
            read += given.size();
            if (areNumbered()) {
                long[] numbers = rows.column(Ints.indexOf(places, NUMBERS)).longs();
                long first = Math.addExact(lastNumber, kept + rows.size()) - rows.size() + 1;
                for (int row = 0; row < rows.size(); row++) {
                    numbers[row] = first + row;
                }
            }
            kept += rows.size();
            if (rows.size() > 0) {
                return rows;
            }
        }
        return null;
    }

    private void fill(ColumnBatch given) {
        batch.setSize(given.size());
        for (int i = 0; i < places.length; i++) {
            Column column = schema.columns().get(i);
            if (places[i] >= 0 && given.column(places[i]).type().equals(column.type())) {
                vectors[i] = given.column(places[i]);
            } else {
                ColumnVector made = own[i] != null ? own[i] : new ColumnVector(column.type());
                made.clear();
                own[i] = made;
                vectors[i] = made;
                if (places[i] >= 0) {
                    Conversion.convert(given.column(places[i]), given.size(), column, made, faults::putIfAbsent);
                }
                for (int row = 0; places[i] == ABSENT && row < given.size(); row++) {
                    made.setNull(row);
                }
            }
            if (!column.nullable() && vectors[i].hasNulls()) {
                findNulls(column, vectors[i]);
            }
        }
    }

    private void findNulls(Column column, ColumnVector vector) {
        String reason = schema.key().contains(column)
                ? "key column " + column.name() + " is null. Choose another --key, or leave it out to number the rows"
                : "column " + column.name() + " cannot be null";
        for (int row = 0; row < batch.size(); row++) {
            if (vector.isNull(row)) {
                faults.putIfAbsent(row, reason);
            }
        }
    }

    private ColumnBatch withoutFaults(ColumnBatch given) {
        ColumnBatch rows = sound != null ? sound : new ColumnBatch(schema.columns());
        sound = rows;
        rows.clear();
        int from = 0;
        for (Map.Entry<Integer, String> fault : faults.entrySet()) {
            int row = fault.getKey();
            file.reject(input.place(read + row), fault.getValue(), text(given, row));
            Batches.append(batch, from, row, rows);
            gaps.add(kept + rows.size());
            from = row + 1;
        }
        Batches.append(batch, from, given.size(), rows);
        faults.clear();
        return rows;
    }

    /** The file's own text is gone by now, so the row is spelled again as a JSON object of texts. */
    private String text(ColumnBatch given, int row) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = Json.FACTORY.createGenerator(ObjectWriteContext.empty(), text)) {
            json.writeStartObject();
            for (int i = 0; i < given.width(); i++) {
                Object value = given.column(i).get(row);
                json.writeStringProperty(input.fields().get(i).name(), value == null ? null : ValueText.format(value));
            }
            json.writeEndObject();
        }
        return text.toString();
    }

    /** Loaded only when a row is set aside. */
    private static final class Json {
        static final JsonFactory FACTORY = new JsonFactory();
    }

    /** Words a load's refusal with the file's places. It ends the reading. */
    FormatException explain(RefusedRow refused) {
        long[] before = gaps.build().toArray();
        LongFunction<String> place = row -> input.place(
                row + Arrays.stream(before).filter(gap -> gap <= row).count());
        String here = place.apply(refused.row());
        return switch (refused.why()) {
            case RefusedRow.Repeats(List<Object> key, long earlier) ->
                file.problem(place.apply(earlier) + " and " + here + " have the same key, " + quoted(key)
                        + ". Add a column to --key, leave --key out to number the rows, or say --last-wins");
            case RefusedRow.InTable(List<Object> key) ->
                file.problem(
                        here,
                        "table " + table + " already has the key " + quoted(key) + ". --last-wins replaces such rows");
            case RefusedRow.TooLarge(LimitException limit) -> file.problem(here, String.valueOf(limit.getMessage()));
        };
    }

    private static String quoted(List<Object> key) {
        return Escapes.quoted(ValueText.formatKey(key));
    }
}
