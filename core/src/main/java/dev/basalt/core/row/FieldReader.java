package dev.basalt.core.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.json.JsonScanner;
import dev.basalt.core.json.JsonStrings;
import dev.basalt.model.JsonField;
import dev.basalt.model.JsonPath;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one field from documents, for one thread. It is the definition of a {@link JsonField}, and never throws. */
public final class FieldReader {
    private final JsonField.Reading reading;
    private final boolean wantsNumber;

    /** For each step its key, or null if it is an index. */
    private final byte[] @Nullable [] keys;

    private final int[] indexes;
    private final JsonScanner scanner = new JsonScanner();
    private final NumberText number = new NumberText();
    private final ByteWriter unescaped = new ByteWriter(0);

    /** Where the value lies in the document. They are equal if it is missing. */
    private int from;

    private int to;

    public FieldReader(JsonField field) {
        List<JsonPath.Step> steps = field.path().steps();
        reading = field.reading();
        wantsNumber = field.type().isStoredAsLong();
        keys = new byte[steps.size()][];
        indexes = new int[steps.size()];
        for (int i = 0; i < keys.length; i++) {
            switch (steps.get(i)) {
                case JsonPath.Key key -> keys[i] = key.name().getBytes(UTF_8);
                case JsonPath.Index index -> indexes[i] = index.index();
            }
        }
    }

    /** Sets a cell to the field of any bytes. A string is borrowed from them, or from this reader until its next call. */
    public void read(byte[] document, int offset, int length, Cells out, int cell) {
        from = to;
        scanner.start(document, offset, length);
        search(0);
        boolean valid = scanner.finish();
        if (valid && from < to) {
            convert(document, from, to - from, out, cell);
        } else if (reading == JsonField.Reading.KIND) {
            out.setNumber(cell, (valid ? JsonField.Kind.MISSING : JsonField.Kind.INVALID).code());
        } else {
            out.setNull(cell);
        }
    }

    /** Passes one value, in which the steps from {@code step} on are still to be taken. */
    private void search(int step) {
        int first = scanner.peek();
        if (step == keys.length) {
            from = scanner.position();
            scanner.skipValue();
            to = scanner.position();
            return;
        }
        byte[] key = keys[step];
        boolean inObject = key != null;
        if (first != (inObject ? '{' : '[')) {
            scanner.skipValue();
            return;
        }
        int before = indexes[step] < 0 ? indexes[step] + scanner.countElements() : indexes[step];
        for (boolean more = scanner.enter(); more; more = scanner.next(inObject)) {
            if (inObject) {
                scanner.key();
            }
            if (key != null ? scanner.keyIs(key) : before-- == 0) {
                // A repeated key replaces all that was found under the earlier one.
                from = to;
                search(step + 1);
            } else {
                scanner.skipValue();
            }
        }
    }

    /** As {@link #read}, for the valid JSON value to which the path has already led. */
    public void convert(byte[] value, int offset, int length, Cells out, int cell) {
        int first = value[offset];
        if (reading == JsonField.Reading.JSON) {
            out.setBytes(cell, value, offset, length);
        } else if (reading == JsonField.Reading.KIND) {
            out.setNumber(cell, JsonField.Kind.startingWith(first).code());
        } else if (first == 'n' || (reading == JsonField.Reading.SCALAR && JsonScanner.opensContainer(first))) {
            out.setNull(cell);
        } else if (first != '"') {
            convertText(value, offset, length, out, cell);
        } else if (!hasBackslash(value, offset, offset + length)) {
            convertText(value, offset + 1, length - 2, out, cell);
        } else {
            unescaped.clear();
            JsonStrings.unescape(value, offset + 1, offset + length - 1, unescaped);
            convertText(unescaped.array(), 0, unescaped.length(), out, cell);
        }
    }

    private static boolean hasBackslash(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at++) {
            if (bytes[at] == '\\') {
                return true;
            }
        }
        return false;
    }

    private void convertText(byte[] text, int offset, int length, Cells out, int cell) {
        boolean isNumber = switch (reading) {
            case LONG, NOT_LONG -> number.readLong(text, offset, length);
            case INT -> number.readLong(text, offset, length) && number.stored() == (int) number.stored();
            case DOUBLE, NOT_DOUBLE -> number.readDouble(text, offset, length);
            case JSON, TEXT, SCALAR, KIND -> false;
        };
        if (isNumber != wantsNumber) {
            out.setNull(cell);
        } else if (isNumber) {
            out.setNumber(cell, number.stored());
        } else {
            out.setBytes(cell, text, offset, length);
        }
    }
}
