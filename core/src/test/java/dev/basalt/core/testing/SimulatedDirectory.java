package dev.basalt.core.testing;

import dev.basalt.core.io.Directory;
import dev.basalt.model.StorageException;
import dev.basalt.model.StoreLockedException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/**
 * A directory in memory that knows what has been synced, can fail any call, and can show what a power cut would leave.
 * Any thread may use it.
 */
public final class SimulatedDirectory implements Directory {
    /** Small, so that even tiny files tear in many places. A real disk's sectors are larger, and so gentler. */
    private static final int SECTOR_BYTES = 64;

    /** The calls that a {@link Hook} sees. */
    public enum Op {
        LIST,
        CREATE,
        OPEN,
        READ,
        MAP,
        RESERVE,
        WRITE,
        SYNC_FILE,
        RENAME,
        DELETE,
        SYNC_DIRECTORY
    }

    /** Runs before each call, one at a time. */
    public interface Hook {
        /** Returning true fails the call: a write then lands by half, and a sync forgets what it had to write. */
        boolean fails(Op op, String name);
    }

    /** What a power cut does to whatever was not synced. */
    public enum Loss {
        /** All of it is lost. */
        DROP,
        /** None of it is lost, as when only the process dies. */
        KEEP,
        /** It survives up to a random point. */
        TEAR,
        /** Each sector, and each change to the directory, survives or not by itself. */
        REORDER
    }

    private static final class Inode {
        byte[] seen = {};
        int seenLength;
        byte[] durable = {};
        int durableLength;
        final BitSet dirtySectors = new BitSet();
        final BitSet reserved = new BitSet();

        void write(int position, byte[] bytes, int offset, int length) {
            resize(Math.max(seenLength, position + length));
            System.arraycopy(bytes, offset, seen, position, length);
            dirtySectors.set(position / SECTOR_BYTES, Math.ceilDiv(position + length, SECTOR_BYTES));
        }

        void resize(int length) {
            seenLength = length;
            if (length > seen.length) {
                seen = Arrays.copyOf(
                        seen, Math.ceilDiv(Math.max(length, 2 * seen.length), SECTOR_BYTES) * SECTOR_BYTES);
                durable = Arrays.copyOf(durable, seen.length);
            }
        }

        void copySector(int sector, byte[] target) {
            System.arraycopy(seen, sector * SECTOR_BYTES, target, sector * SECTOR_BYTES, SECTOR_BYTES);
        }
    }

    private final Map<String, Inode> files = new TreeMap<>();
    private final Map<String, Inode> durableFiles = new TreeMap<>();
    private final List<Consumer<Map<String, Inode>>> unsyncedChanges = new ArrayList<>();
    private final List<MemorySegment.Scope> mappings = new ArrayList<>();
    private Hook hook = (_, _) -> false;
    private int openHandles;
    private boolean locked;

    public synchronized void setHook(Hook hook) {
        this.hook = hook;
    }

    /** A new directory holding what a power cut at this moment might leave. A hook may call this. */
    public synchronized SimulatedDirectory afterPowerCut(Loss loss, Random random) {
        Map<String, Inode> names = new TreeMap<>(durableFiles);
        IntPredicate changeSurvives = survivors(loss, unsyncedChanges.size(), random);
        for (int i = 0; i < unsyncedChanges.size(); i++) {
            if (changeSurvives.test(i)) {
                unsyncedChanges.get(i).accept(names);
            }
        }
        SimulatedDirectory after = new SimulatedDirectory();
        names.forEach((name, inode) -> {
            byte[] bytes = inode.durable.clone();
            int[] dirty = inode.dirtySectors.stream().toArray();
            IntPredicate sectorSurvives = survivors(loss, dirty.length, random);
            for (int i = 0; i < dirty.length; i++) {
                if (sectorSurvives.test(i)) {
                    inode.copySector(dirty[i], bytes);
                }
            }
            int length = switch (loss) {
                case DROP -> inode.durableLength;
                case KEEP -> inode.seenLength;
                case TEAR, REORDER ->
                    random.nextBoolean() ? inode.seenLength : random.nextInt(inode.durableLength, inode.seenLength + 1);
            };
            after.put(name, Arrays.copyOf(bytes, length));
        });
        return after;
    }

    private static IntPredicate survivors(Loss loss, int count, Random random) {
        int cut = random.nextInt(count + 1);
        return switch (loss) {
            case DROP -> _ -> false;
            case KEEP -> _ -> true;
            case TEAR -> i -> i < cut;
            case REORDER -> _ -> random.nextBoolean();
        };
    }

    /** A copy of a file as a reader sees it. */
    public synchronized byte[] contents(String name) {
        Inode inode = files.get(name);
        return Arrays.copyOf(inode.seen, inode.seenLength);
    }

    /** Makes or replaces a file, durably and unseen by the hook. */
    public synchronized void put(String name, byte[] bytes) {
        Inode inode = new Inode();
        inode.write(0, bytes, 0, bytes.length);
        sync(inode, 0, bytes.length, false);
        files.put(name, inode);
        durableFiles.put(name, inode);
    }

    /** Handles and mappings that have not been closed. */
    public synchronized int openCount() {
        mappings.removeIf(scope -> !scope.isAlive());
        return openHandles + mappings.size();
    }

    @Override
    public Path path() {
        return Path.of("simulated");
    }

    @Override
    public synchronized List<String> list() {
        call(Op.LIST, "");
        return List.copyOf(files.keySet());
    }

    @Override
    public synchronized AppendFile create(String name) {
        return new Handle(name, newFile(name));
    }

    @Override
    public synchronized OverwriteFile createSized(String name, long bytes, boolean syncsOften) {
        Inode inode = newFile(name);
        inode.resize(Math.toIntExact(bytes));
        return new Handle(name, inode);
    }

    private Inode newFile(String name) {
        call(Op.CREATE, name);
        if (files.containsKey(name)) {
            throw failure(Op.CREATE, name, "it exists");
        }
        Inode inode = new Inode();
        change(names -> names.put(name, inode));
        return inode;
    }

    @Override
    public synchronized InputFile open(String name) {
        return new Handle(name, existing(Op.OPEN, name));
    }

    @Override
    public synchronized void rename(String from, String to) {
        Inode inode = existing(Op.RENAME, from);
        change(names -> {
            names.remove(from, inode);
            names.put(to, inode);
        });
    }

    @Override
    public synchronized void delete(String name) {
        call(Op.DELETE, name);
        change(names -> names.remove(name));
    }

    @Override
    public synchronized void sync() {
        call(Op.SYNC_DIRECTORY, "");
        unsyncedChanges.forEach(change -> change.accept(durableFiles));
        unsyncedChanges.clear();
    }

    @Override
    public synchronized Lock lock() {
        if (locked) {
            throw new StoreLockedException(path());
        }
        locked = true;
        return () -> {
            synchronized (this) {
                locked = false;
            }
        };
    }

    private void change(Consumer<Map<String, Inode>> change) {
        change.accept(files);
        unsyncedChanges.add(change);
    }

    private Inode existing(Op op, String name) {
        call(op, name);
        if (!files.containsKey(name)) {
            throw failure(op, name, "no such file");
        }
        return files.get(name);
    }

    private void call(Op op, String name) {
        if (hook.fails(op, name)) {
            throw failure(op, name, "injected fault");
        }
    }

    private StorageException failure(Op op, String name, String reason) {
        return new StorageException("cannot " + op + " " + path().resolve(name) + ": " + reason, null);
    }

    /** As on Linux, a failed sync marks the pages clean, so a second sync succeeds without writing them. */
    private static void sync(Inode inode, int position, int length, boolean fails) {
        int end = Math.ceilDiv(position + length, SECTOR_BYTES);
        BitSet dirty = inode.dirtySectors;
        for (int sector = dirty.nextSetBit(position / SECTOR_BYTES);
                sector >= 0 && sector < end;
                sector = dirty.nextSetBit(sector)) {
            dirty.clear(sector);
            if (!fails) {
                inode.copySector(sector, inode.durable);
            }
        }
        inode.durableLength = fails ? inode.durableLength : inode.seenLength;
    }

    private final class Handle implements AppendFile, OverwriteFile, InputFile {
        private final String name;
        private final Inode inode;
        private boolean closed;

        Handle(String name, Inode inode) {
            this.name = name;
            this.inode = inode;
            openHandles++;
        }

        private void use(Op op, Consumer<Boolean> action) {
            synchronized (SimulatedDirectory.this) {
                if (closed) {
                    throw new AssertionError(op + " on " + name + " after close");
                }
                boolean fails = hook.fails(op, name);
                action.accept(fails);
                if (fails) {
                    throw failure(op, name, "injected fault");
                }
            }
        }

        @Override
        public void append(byte[] bytes, int offset, int length) {
            use(Op.WRITE, fails -> inode.write(inode.seenLength, bytes, offset, fails ? length / 2 : length));
        }

        @Override
        public void reserve(long position, long length) {
            Objects.checkFromToIndex(position, position + length, size());
            use(Op.RESERVE, fails -> {
                if (!fails) {
                    inode.write((int) position, new byte[(int) length], 0, (int) length);
                    inode.reserved.set((int) position, (int) (position + length));
                }
            });
        }

        @Override
        public void write(long position, byte[] bytes, int offset, int length) {
            use(Op.WRITE, fails -> {
                if (inode.reserved.get((int) position, (int) position + length).cardinality() < length) {
                    throw new AssertionError("write to " + name + " at " + position + ", which is not reserved");
                }
                inode.write((int) position, bytes, offset, fails ? length / 2 : length);
            });
        }

        @Override
        public void sync() {
            sync(0, size());
        }

        @Override
        public void sync(long position, long length) {
            use(Op.SYNC_FILE, fails -> SimulatedDirectory.sync(inode, (int) position, (int) length, fails));
        }

        @Override
        public long size() {
            synchronized (SimulatedDirectory.this) {
                return inode.seenLength;
            }
        }

        @Override
        public void read(long position, byte[] target, int offset, int length) {
            use(Op.READ, _ -> {
                if (position + length > inode.seenLength) {
                    throw failure(Op.READ, name, "the file ends early");
                }
                System.arraycopy(inode.seen, (int) position, target, offset, length);
            });
        }

        @Override
        public MemorySegment map(Arena arena) {
            synchronized (SimulatedDirectory.this) {
                call(Op.MAP, name);
                mappings.add(arena.scope());
                MemorySegment copy = arena.allocate(inode.seenLength);
                MemorySegment.copy(inode.seen, 0, copy, ValueLayout.JAVA_BYTE, 0, inode.seenLength);
                return copy.asReadOnly();
            }
        }

        @Override
        public void close() {
            synchronized (SimulatedDirectory.this) {
                openHandles -= closed ? 0 : 1;
                closed = true;
            }
        }
    }
}
