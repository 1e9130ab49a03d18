package dev.basalt.races;

import static dev.basalt.jvm.Numbered.key;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.basalt.core.EntryCursor;
import dev.basalt.core.EntrySource;
import dev.basalt.core.Lookup;
import dev.basalt.core.Mutation;
import dev.basalt.memtable.Memtable;
import dev.basalt.model.KeyRange;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** One writer against a reader that takes no lock, which must see exactly the writes up to its sequence. */
public final class MemtableRaces {
    private MemtableRaces() {}

    /** Each insert is at the front of the one leaf, so it shifts every key that the reader looks for. */
    @JCStressTest
    @Outcome(id = "true, true", expect = ACCEPTABLE, desc = "Gets and cursors were right.")
    @Outcome(expect = FORBIDDEN, desc = "A get (first) or a cursor (second) was wrong.")
    @State
    public static class Insert {
        private final Script script = new Script(40, 120, 120, write -> 1000 - write);

        @Actor
        public void write() {
            script.write();
        }

        @Actor
        public void read(ZZ_Result result) {
            script.read(result);
        }
    }

    /** Each write lengthens a key's chain of versions while the reader walks it. */
    @JCStressTest
    @Outcome(id = "true, true", expect = ACCEPTABLE, desc = "Gets and cursors were right.")
    @Outcome(expect = FORBIDDEN, desc = "A get (first) or a cursor (second) was wrong.")
    @State
    public static class Overwrite {
        private final Script script = new Script(2, 120, 2, write -> write % 2);

        @Actor
        public void write() {
            script.write();
        }

        @Actor
        public void read(ZZ_Result result) {
            script.read(result);
        }
    }

    /** Scattered keys split the root leaf, and then the leaves below the new branch. */
    @JCStressTest
    @Outcome(id = "true, true", expect = ACCEPTABLE, desc = "Gets and cursors were right.")
    @Outcome(expect = FORBIDDEN, desc = "A get (first) or a cursor (second) was wrong.")
    @State
    public static class Split {
        private final Script script = new Script(120, 600, 600, write -> write * 389 % 1009);

        @Actor
        public void write() {
            script.write();
        }

        @Actor
        public void read(ZZ_Result result) {
            script.read(result);
        }
    }

    /** Write number {@code n} has the sequence {@code n}, and that number as its value. */
    private static final class Script {
        private static final int TABLE = 1;
        private static final int MAX_ROUNDS = 20;
        private static final int GETS_PER_ROUND = 40;

        private final Memtable memtable = Memtable.onHeap();
        private final int writes;
        private final int distinctKeys;
        private final IntUnaryOperator keyOfWrite;
        private volatile int published;

        Script(int beforehand, int writes, int distinctKeys, IntUnaryOperator keyOfWrite) {
            this.writes = writes;
            this.distinctKeys = distinctKeys;
            this.keyOfWrite = keyOfWrite;
            writeThrough(beforehand);
        }

        void write() {
            writeThrough(writes);
        }

        private void writeThrough(int last) {
            for (int write = published + 1; write <= last; write++) {
                memtable.apply(
                        new Mutation.Put(TABLE, key(keyOfWrite.applyAsInt(write)), key(write), Mutation.NEVER), write);
                published = write;
            }
        }

        void read(ZZ_Result result) {
            result.r1 = true;
            result.r2 = true;
            for (int round = 0, sequence = 0; round < MAX_ROUNDS && sequence < writes; round++) {
                sequence = published;
                EntrySource source = memtable.tree(TABLE).at(sequence);
                int keys = Math.min(sequence, distinctKeys);
                result.r2 &= walksRight(source, sequence, keys, round % 2 == 1);
                result.r1 &= getsRight(source, sequence, keys);
            }
        }

        /** The last {@code keys} writes are the newest of each key. */
        private boolean getsRight(EntrySource source, int sequence, int keys) {
            for (int get = 0; get < GETS_PER_ROUND; get++) {
                int write = sequence - get % keys;
                Lookup lookup = new Lookup(key(keyOfWrite.applyAsInt(write)));
                if (!source.find(lookup) || !Arrays.equals(key(write), lookup.value())) {
                    return false;
                }
            }
            return true;
        }

        private boolean walksRight(EntrySource source, int sequence, int keys, boolean reverse) {
            EntryCursor cursor = source.cursor(KeyRange.all(), reverse);
            int seen = 0;
            for (int previous = reverse ? Integer.MAX_VALUE : -1; cursor.next(); seen++) {
                int key = ByteBuffer.wrap(cursor.key()).getInt();
                int write = ByteBuffer.wrap(cursor.copyValue()).getInt();
                boolean inOrder = reverse ? key < previous : key > previous;
                if (!inOrder || write > sequence || write <= sequence - keys || keyOfWrite.applyAsInt(write) != key) {
                    return false;
                }
                previous = key;
            }
            return seen == keys;
        }
    }
}
