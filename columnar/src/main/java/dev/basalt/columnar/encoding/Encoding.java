package dev.basalt.columnar.encoding;

import dev.basalt.core.io.ByteWriter;

/** The first byte of every encoded sequence says which of these follows. */
public enum Encoding {
    CONSTANT(0, "constant"),
    FRAME_OF_REFERENCE(1, "frame of reference"),
    RUN_ENDS(2, "run ends"),
    DICTIONARY(3, "dictionary"),
    PLAIN(4, "plain"),
    ZSTD_FRAMES(5, "zstd frames"),
    BIT_STRING(6, "bit string"),
    PATCHED(7, "patched"),
    LINE(8, "line"),
    COMMON_DIVISOR(9, "common divisor"),
    ALP(10, "ALP"),
    FSST(11, "FSST"),
    FRONT_CODING(12, "front coding"),
    SHARED_CODES(13, "shared codes"),
    LOOKUP(14, "look-up"),
    DIFFERENCE(15, "difference"),
    DOCUMENTS(16, "split JSON");

    private final int tag;
    private final String label;

    Encoding(int tag, String label) {
        this.tag = tag;
        this.label = label;
    }

    public static Encoding of(int tag) {
        for (Encoding encoding : values()) {
            if (encoding.tag == tag) {
                return encoding;
            }
        }
        throw new IllegalArgumentException("there is no encoding " + tag);
    }

    public int tag() {
        return tag;
    }

    /** The name that people see. */
    public String label() {
        return label;
    }

    /** Whether a chunk of this encoding may lean on one of another. Chains are short, and cannot close into a circle. */
    public boolean mayLeanOn(Encoding other) {
        return this == DIFFERENCE ? other != DIFFERENCE : this == LOOKUP && other == SHARED_CODES;
    }

    ByteWriter begin() {
        return new ByteWriter().fixedByte(tag);
    }
}
