package dev.basalt.wal;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.core.shutdown.PriorityHook;

/** Makes Chronicle's on-heap buffers. The library loads with this class, so only once a batch is written or read. */
final class ChronicleBuffers {
    private static final String SLF4J_PROVIDERS = "META-INF/services/org.slf4j.spi.SLF4JServiceProvider";

    static {
        List<String> added = new ArrayList<>();
        try {
            // The host's own choices win.
            settings().forEach((name, value) -> {
                if (System.getProperties().putIfAbsent(name, value) == null) {
                    added.add(name);
                }
            });
            load(added.contains("background.releaser") && PriorityHook.getRegisteredHook() == null);
        } finally {
            added.forEach(System::clearProperty);
        }
    }

    private ChronicleBuffers() {}

    /**
     * System properties that are read once, on loading. Left alone, Chronicle starts a thread that never ends, copies any
     * system.properties in or above the working directory into the system properties, and makes SLF4J complain to a
     * host that has never asked for it.
     */
    private static Map<String, String> settings() {
        Map<String, String> settings = new HashMap<>();
        settings.put("background.releaser", "false");
        settings.put("system.properties", "dev/basalt/wal/chronicle.properties");
        if (Bytes.class.getClassLoader().getResource(SLF4J_PROVIDERS) == null) {
            settings.put("slf4j.internal.verbosity", "ERROR");
        }
        return settings;
    }

    /** Chronicle adds a shutdown hook to stop its thread, even when it has none. A hook pins its class loader. */
    private static void load(boolean dropsHook) {
        // Only the first attempt to add the hook can fail, and this one fails without ruining a class's initialiser.
        unlessShuttingDown(() -> PriorityHook.add(0, () -> {}));
        Bytes.wrapForWrite(new byte[1]).releaseLast();
        if (dropsHook) {
            unlessShuttingDown(PriorityHook::clear);
        }
    }

    private static void unlessShuttingDown(Runnable changeToHooks) {
        try {
            changeToHooks.run();
        } catch (IllegalStateException _) {
            // The first write comes from one of the host's own hooks, so it is too late for hooks to matter.
        }
    }

    /** A view of the array that may pass from thread to thread. It holds nothing that needs releasing. */
    static Bytes<byte[]> over(byte[] array) {
        Bytes<byte[]> bytes = Bytes.wrapForWrite(array);
        bytes.singleThreadedCheckDisabled(true);
        return bytes;
    }
}
