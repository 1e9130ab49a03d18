package dev.basalt.server.resp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClientMemoryTest {
    private static final long MIB = 1 << 20;

    private final ClientMemory memory = new ClientMemory(10 * MIB);
    private final List<String> evicted = new ArrayList<>();

    private ClientMemory.Share holding(String name, long bytes) {
        ClientMemory.Share share = memory.open(() -> evicted.add(name)).newShare();
        share.add(bytes);
        return share;
    }

    @Test
    void theLargestHolderPaysForASmallRequest() {
        holding("middle", 3 * MIB);
        ClientMemory.Share hoard = holding("hoard", 7 * MIB);
        holding("small", MIB);
        assertEquals(List.of("hoard"), evicted);
        assertThrows(ErrorReply.class, () -> hoard.add(MIB));
        hoard.resize(0);
        assertEquals(4 * MIB, memory.used());
    }

    @Test
    void whoeverWouldBecomeTheLargestIsRefused() {
        holding("first", 5 * MIB);
        ClientMemory.Share second = holding("second", 2 * MIB);
        assertThrows(ErrorReply.class, () -> second.add(4 * MIB));
        assertEquals(List.of(), evicted);
        assertEquals(7 * MIB, memory.used());
    }
}
