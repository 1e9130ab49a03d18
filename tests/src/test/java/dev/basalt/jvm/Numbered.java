package dev.basalt.jvm;

import dev.basalt.Basalt;
import dev.basalt.Batch;
import dev.basalt.Cursor;
import dev.basalt.Table;
import dev.basalt.TableReader;
import dev.basalt.model.KeyRange;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Keys that sort as their numbers do, and values that can be checked by their number alone. */
public final class Numbered {
    private Numbered() {}

    public static byte[] key(int number) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(number).array();
    }

    public static byte[] value(int number) {
        return value(number, 100);
    }

    /** Repeats with an odd period, so it compresses, yet a piece copied to the wrong place shows. */
    public static byte[] value(int number, int bytes) {
        byte[] period = new byte[Math.min(bytes, 61)];
        new SplittableRandom(number).nextBytes(period);
        byte[] value = Arrays.copyOf(period, bytes);
        for (int done = period.length; done < bytes; done *= 2) {
            System.arraycopy(value, 0, value, done, Math.min(done, bytes - done));
        }
        return value;
    }

    public static void put(Basalt db, Table table, int from, int to) {
        Batch batch = new Batch();
        for (int number = from; number < to; number++) {
            batch.put(table, key(number), value(number));
        }
        db.write(batch);
    }

    /** Whether a scan gives exactly the numbers below {@code count}. */
    public static boolean isHeldBy(TableReader table, int count) {
        try (Cursor cursor = table.scan(KeyRange.all())) {
            return isNextIn(cursor, 0, count);
        }
    }

    /** Whether the rest of the cursor is exactly these numbers. */
    public static boolean isNextIn(Cursor cursor, int from, int to) {
        for (int number = from; number < to; number++) {
            if (!cursor.next()
                    || !Arrays.equals(key(number), cursor.key())
                    || !Arrays.equals(value(number), cursor.value())) {
                return false;
            }
        }
        return !cursor.next();
    }
}
