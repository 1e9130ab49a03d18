package dev.basalt.core;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class RefCountTest {
    @Test
    void onlyTheLastReleaseFreesAndNothingComesBack() {
        RefCount count = new RefCount();
        count.retain();
        assertFalse(count.release());
        assertTrue(count.release());
        assertFalse(count.tryRetain());
        assertThrows(IllegalStateException.class, count::retain);
        assertThrows(IllegalStateException.class, count::release);
    }
}
