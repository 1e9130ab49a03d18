package dev.basalt.bench.result;

import dev.basalt.bench.side.Side;

/**
 * How many times better Basalt should be, with 0 for no target.
 *
 * @param overPeer than the suite's peer, unless that is LMDB
 */
public record Target(double overPeer, double overLmdb) {
    public static final Target NONE = of(0);
    public static final Target NO_WORSE = of(1);

    public static Target of(double overPeer) {
        return new Target(overPeer, 0);
    }

    public Target times(double factor) {
        return new Target(overPeer * factor, overLmdb * factor);
    }

    double over(Side peer) {
        return peer == Side.LMDB ? overLmdb : overPeer;
    }
}
