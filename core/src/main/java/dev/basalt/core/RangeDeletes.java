package dev.basalt.core;

import dev.basalt.model.KeyRange;
import org.jspecify.annotations.Nullable;

/** The keys that one source has deleted by range. */
public interface RangeDeletes {
    /** True only when there are none. A source that cannot tell cheaply may say false. */
    boolean isEmpty();

    /** A wholly deleted range that holds the key in the first {@code length} bytes, or null if it is not deleted. */
    @Nullable
    KeyRange covering(byte[] key, int length);

    /** The deleted keys that lie in {@code range}. */
    RangeSet within(KeyRange range);
}
