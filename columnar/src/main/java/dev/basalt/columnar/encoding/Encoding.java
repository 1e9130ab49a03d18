package dev.basalt.columnar.encoding;

import dev.basalt.core.io.ByteWriter;

/** The first byte of every encoded sequence says which of these follows. */
public enum Encoding {
    CONSTANT(0, "constant"),
    FRAME_OF_REFERENCE(1, "frame of reference"),
    RUN_ENDS(2, "run ends"),
    DICTIONARY(3, "dictionary"),
    PLAIN(4, "plain"),
    ZSTD_FRAMES(5, "zstd frames");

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

    ByteWriter begin() {
        return new ByteWriter().fixedByte(tag);
    }
}
