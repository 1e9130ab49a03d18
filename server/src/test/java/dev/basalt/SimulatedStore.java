package dev.basalt;

import dev.basalt.core.io.Directory;

/** Opens a store on any file layer, which only this package can. */
public final class SimulatedStore {
    private SimulatedStore() {}

    public static Basalt open(Directory directory, Options options) {
        return Basalt.open(directory, options.settings());
    }
}
