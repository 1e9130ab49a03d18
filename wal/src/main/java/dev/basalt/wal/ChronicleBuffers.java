package dev.basalt.wal;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.openhft.chronicle.bytes.Bytes;

/** Makes Chronicle's on-heap buffers. The library loads with this class, so only once a batch is written or read. */
final class ChronicleBuffers {
    static {
        // Chronicle reads these once, as it loads. Left alone, it starts a thread that never ends, and copies any
        // system.properties in or above the working directory into the system properties. The host's own choices win.
        Map<String, String> settings =
                Map.of("background.releaser", "false", "system.properties", "dev/basalt/wal/chronicle.properties");
        List<String> added = new ArrayList<>();
        try {
            settings.forEach((name, value) -> {
                if (System.getProperties().putIfAbsent(name, value) == null) {
                    added.add(name);
                }
            });
            Bytes.wrapForWrite(new byte[1]).releaseLast();
        } finally {
            added.forEach(System::clearProperty);
        }
    }

    private ChronicleBuffers() {}

    /** A view of the array that may pass from thread to thread. It holds nothing that needs releasing. */
    static Bytes<byte[]> over(byte[] array) {
        Bytes<byte[]> bytes = Bytes.wrapForWrite(array);
        bytes.singleThreadedCheckDisabled(true);
        return bytes;
    }
}
