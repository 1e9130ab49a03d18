package dev.basalt.columnar.encoding;

import org.jspecify.annotations.Nullable;

/** An encoded sequence, and the price in bytes that it pays for being slow to read. See {@link Aim}. */
@SuppressWarnings("ArrayRecordComponent") // Offers are never compared for equality.
record Offer(byte[] bytes, double price) {
    double cost() {
        return bytes.length + price;
    }

    /** The rival, if there is one and it costs less. */
    Offer or(byte @Nullable [] rival, double rivalPrice) {
        return rival != null && rival.length + rivalPrice < cost() ? new Offer(rival, rivalPrice) : this;
    }
}
