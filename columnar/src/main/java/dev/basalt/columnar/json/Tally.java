package dev.basalt.columnar.json;

import dev.basalt.core.row.Decimals;
import dev.basalt.core.row.NumberText;
import dev.basalt.model.JsonField;

/** Counts what one path holds in a stripe's documents, and chooses its column. */
final class Tally {
    /** Values of other types are left out of a typed column while they are at most this part of all. */
    private static final int STRAY_DIVISOR = 16;

    private int uses;
    private int scalars;
    private int strings;
    private int booleans;
    private int numbers;
    private int mostWholeDigits;
    private int mostPlaces;
    private int fewestPlaces = Integer.MAX_VALUE;

    int uses() {
        return uses;
    }

    /** Not counting nulls. */
    int scalars() {
        return scalars;
    }

    void addUse() {
        uses++;
    }

    void addScalar(byte[] document, int from, int to) {
        JsonField.Kind kind = JsonField.Kind.startingWith(document[from]);
        scalars += kind == JsonField.Kind.NULL ? 0 : 1;
        strings += kind == JsonField.Kind.STRING ? 1 : 0;
        booleans += kind == JsonField.Kind.BOOLEAN ? 1 : 0;
        int places = kind == JsonField.Kind.NUMBER ? PathColumn.placesOf(document, from, to) : -1;
        if (places >= 0) {
            int wholeDigits = to - from - places - (places > 0 ? 1 : 0) - (document[from] == '-' ? 1 : 0);
            numbers += wholeDigits <= Decimals.LONG_DIGITS + 1 ? 1 : 0;
            mostWholeDigits = Math.max(mostWholeDigits, wholeDigits);
            mostPlaces = Math.max(mostPlaces, places);
            fewestPlaces = Math.min(fewestPlaces, places);
        }
    }

    /** For a path that has scalars. */
    PathColumn column() {
        int enough = scalars - scalars / STRAY_DIVISOR;
        if (numbers < enough) {
            return PathColumn.of(
                    strings >= enough
                            ? PathColumn.Type.STRING
                            : booleans >= enough ? PathColumn.Type.BOOLEAN : PathColumn.Type.MIXED);
        } else if (mostPlaces == 0) {
            return PathColumn.of(PathColumn.Type.LONG);
        }
        return mostWholeDigits + mostPlaces <= NumberText.EXACT_DIGITS
                ? new PathColumn(PathColumn.Type.DECIMAL, mostPlaces, fewestPlaces)
                : new PathColumn(PathColumn.Type.DOUBLE, 0, fewestPlaces);
    }
}
