package dev.basalt.query;

/** The least or the greatest value. Stored forms sort as their values do, so only the winner is ever decoded. */
interface Extreme extends Accumulator {
    static Extreme of(Input input, boolean greatest) {
        return input.type().isStoredAsLong() ? new LongExtreme(input, greatest) : new BytesExtreme(input, greatest);
    }

    /** For a group that has a value. */
    Object get(int group);
}
