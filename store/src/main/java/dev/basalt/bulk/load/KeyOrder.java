package dev.basalt.bulk.load;

import dev.basalt.core.Keys;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.row.RowCodec;
import dev.basalt.model.Limits;
import dev.basalt.scan.ColumnBatch;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Follows a stream of keys, to see that each is above the last. */
public final class KeyOrder {
    private final RowEncoder encoder;
    private final ByteWriter last = new ByteWriter();
    private final ByteWriter spare = new ByteWriter();
    private final ByteWriter otherSpare = new ByteWriter();
    private boolean any;

    public KeyOrder(RowCodec codec) {
        encoder = new RowEncoder(codec);
    }

    /** Moves on to this key and returns true, if it is above the last and within the limit. */
    public boolean advance(ByteWriter key) {
        if (!follows(any ? last : null, key)) {
            return false;
        }
        last.clear();
        last.raw(key.array(), 0, key.length());
        any = true;
        return true;
    }

    /** Likewise for all the keys of a batch, or for none of them. */
    public boolean advance(ColumnBatch batch) {
        ByteWriter previous = any ? last : null;
        for (int row = 0; row < batch.size(); row++) {
            ByteWriter key = (row & 1) == 0 ? spare : otherSpare;
            encoder.key(batch, row, key);
            if (!follows(previous, key)) {
                return false;
            }
            previous = key;
        }
        return batch.size() == 0 || advance(Objects.requireNonNull(previous));
    }

    private static boolean follows(@Nullable ByteWriter previous, ByteWriter key) {
        return key.length() <= Limits.KEY_BYTES
                && (previous == null
                        || Keys.compare(previous.array(), previous.length(), key.array(), key.length()) < 0);
    }
}
