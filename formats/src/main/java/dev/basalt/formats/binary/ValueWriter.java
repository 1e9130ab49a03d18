package dev.basalt.formats.binary;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.row.Values;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Limits;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** Puts a file's values into the cells of a batch. What is nested becomes JSON. */
public final class ValueWriter {
    private final ColumnBatch batch;
    private final ByteStrings scratch = new ByteStrings();
    private final ByteWriter text = new ByteWriter();
    private @Nullable JsonGenerator generator;
    private ColumnVector vector;
    private int column;
    private int row;
    private int depth;
    private boolean isKey;

    ValueWriter(ColumnBatch batch) {
        this.batch = batch;
        this.vector = batch.column(0);
    }

    /** Chooses the cell that the next value fills, and that a refusal names. */
    public ValueWriter at(int column, int row) {
        this.column = column;
        this.row = row;
        this.vector = batch.column(column);
        return this;
    }

    public int column() {
        return column;
    }

    int row() {
        return row;
    }

    public ColumnVector vector() {
        return vector;
    }

    /** Converts the file's longs, which the caller has put in the first rows of the column's vector. */
    public void convert(SourceType source, int rows) {
        if (source.isSame()) {
            return;
        }
        long[] longs = vector.longs();
        for (row = 0; row < rows; row++) {
            if (!vector.isNull(row)) {
                longs[row] = source.store(longs[row], vector.strings());
            }
        }
    }

    public void nothing() {
        if (depth == 0) {
            vector.setNull(row);
        } else if (isKey) {
            throw new IllegalStateException("a map has a null key");
        } else {
            json().writeNull();
        }
    }

    public void number(SourceType source, long value) {
        if (isWholeCell(source)) {
            vector.longs()[row] = source.store(value, vector.strings());
        } else {
            scratch.clear();
            nest(source.type(), source.store(value, scratch));
        }
    }

    public void bytes(SourceType source, byte[] bytes, int at, int length) {
        if (isWholeCell(source)) {
            vector.longs()[row] = source.store(bytes, at, length, vector.strings());
        } else {
            scratch.clear();
            nest(source.type(), source.store(bytes, at, length, scratch));
        }
    }

    private boolean isWholeCell(SourceType source) {
        return depth == 0 && source.type().kind() == vector.type().kind();
    }

    public void startArray() {
        enter();
        json().writeStartArray();
    }

    public void endArray() {
        json().writeEndArray();
        depth--;
        endValue();
    }

    public void startObject() {
        enter();
        json().writeStartObject();
    }

    public void endObject() {
        json().writeEndObject();
        depth--;
        endValue();
    }

    public void name(String name) {
        json().writeName(name);
    }

    /** Makes the text of the next scalar a member's name. */
    public void key() {
        isKey = true;
    }

    private void enter() {
        Limits.check(++depth, Limits.JSON_DEPTH, "levels of nesting in a JSON value");
    }

    private void nest(ColumnType type, long stored) {
        Object value = type.isStoredAsLong()
                ? Values.fromLong(type, stored)
                : Values.fromBytes(type, scratch.array(), 0, scratch.length(0));
        String spelled = switch (value) {
            case byte[] bytes -> Base64.getEncoder().encodeToString(bytes);
            case LocalDateTime time -> DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
            case BigDecimal decimal -> decimal.toPlainString();
            case Double number -> CompactJson.spell(number);
            default -> value.toString();
        };
        boolean isBare = switch (type.kind()) {
            case BOOLEAN, INT, LONG, DECIMAL, JSON -> true;
            case FLOAT, DOUBLE -> Double.isFinite(Values.fromSortable(stored));
            case TEXT, BYTES, DATE, TIMESTAMP, INSTANT -> false;
        };
        if (isKey) {
            isKey = false;
            name(spelled);
        } else if (isBare) {
            json().writeRawValue(spelled);
        } else {
            json().writeString(spelled);
        }
        endValue();
    }

    private void endValue() {
        if (depth == 0) {
            json().flush();
            vector.longs()[row] = vector.strings().add(text.array(), 0, text.length());
            text.clear();
        }
    }

    /** Made when first needed, so that a flat file loads none of Jackson. */
    private JsonGenerator json() {
        if (generator == null) {
            generator = CompactJson.generator(new Text());
        }
        return generator;
    }

    private final class Text extends OutputStream {
        @Override
        public void write(int value) {
            text.fixedByte(value);
        }

        @Override
        public void write(byte[] bytes, int at, int length) {
            Limits.check((long) text.length() + length, Limits.VALUE_BYTES, "bytes in a value");
            text.raw(bytes, at, length);
        }
    }
}
