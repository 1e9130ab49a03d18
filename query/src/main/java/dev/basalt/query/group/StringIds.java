package dev.basalt.query.group;

import dev.basalt.core.Keys;
import dev.basalt.model.ColumnType;
import dev.basalt.query.rows.HeldStrings;
import dev.basalt.query.rows.QueryMemory;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnVector;
import java.util.Arrays;

/** Numbers the distinct values of a column that is stored as bytes, null among them. */
final class StringIds extends IdTable<ByteStrings> {
    private final ColumnType type;
    private final HeldStrings held;
    private final ByteStrings values;
    private int nullId = ABSENT;

    StringIds(ColumnType type, QueryMemory memory) {
        super(memory);
        this.type = type;
        this.held = new HeldStrings(memory);
        this.values = held.strings();
    }

    int count() {
        return values.count();
    }

    int idOfNull(boolean add) {
        if (nullId == ABSENT && add) {
            nullId = held.add(new byte[0], 0, 0);
        }
        return nullId;
    }

    int hash(ByteStrings strings, int index) {
        int from = strings.offset(index);
        int to = from + HeldStrings.significantLength(type, strings.length(index));
        long hash = seed + to - from;
        for (int at = from; at < to; at += Long.BYTES) {
            hash = mix(mix(hash, Keys.head(strings.array(), at, to)), seed);
        }
        return (int) hash;
    }

    int idOf(int hash, ByteStrings strings, int index, boolean add) {
        if (!add) {
            return idOf(hash, strings, index, ABSENT);
        }
        makeRoomFor(count() + 1L);
        int id = idOf(hash, strings, index, count());
        if (id == count()) {
            held.add(strings, index);
        } else if (type.kind() == ColumnType.Kind.DECIMAL) {
            // The largest scale stands for all spellings, whichever came first.
            int scaleAt = values.offset(id + 1) - 1;
            values.array()[scaleAt] =
                    (byte) Math.max(values.array()[scaleAt], strings.array()[strings.offset(index + 1) - 1]);
        }
        return id;
    }

    @Override
    boolean holds(int id, ByteStrings strings, int index) {
        int ours = values.offset(id);
        int theirs = strings.offset(index);
        return Arrays.equals(
                values.array(),
                ours,
                ours + HeldStrings.significantLength(type, values.length(id)),
                strings.array(),
                theirs,
                theirs + HeldStrings.significantLength(type, strings.length(index)));
    }

    /** Turns a vector of ids into one of their values. */
    void resolve(ColumnVector ids, int count) {
        ids.borrow(values);
        for (int row = 0; nullId != ABSENT && row < count; row++) {
            if (ids.getLong(row) == nullId) {
                ids.setNull(row);
            }
        }
    }
}
