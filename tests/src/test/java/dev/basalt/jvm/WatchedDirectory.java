package dev.basalt.jvm;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.basalt.core.io.Directory;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.io.LocalDirectory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Real files, where a test can hold up the making of data files and see which threads unmap them. */
final class WatchedDirectory implements Directory {
    private final Directory real;
    private final CountDownLatch released = new CountDownLatch(1);
    private final CountDownLatch reached = new CountDownLatch(1);
    private final List<String> unmappers = Collections.synchronizedList(new ArrayList<>());
    private volatile Class<?> heldWork;

    WatchedDirectory(Path path) {
        real = new LocalDirectory(path);
    }

    /** Until {@link #release()}, a thread waits when it comes to create a data file from within this class. */
    void hold(Class<?> work) {
        heldWork = work;
    }

    boolean isHolding() {
        return reached.getCount() == 0;
    }

    void release() {
        released.countDown();
    }

    /** The name of the thread that closed each data file's arena. */
    List<String> unmappers() {
        return List.copyOf(unmappers);
    }

    private static boolean isData(String name) {
        return FileKind.SSTABLE.numberOf(name) >= 0 || FileKind.STRIPES.numberOf(name) >= 0;
    }

    @Override
    public AppendFile create(String name) {
        if (isData(name)
                && StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                        .walk(frames -> frames.anyMatch(frame -> frame.getDeclaringClass() == heldWork))) {
            reached.countDown();
            Uninterruptibles.awaitUninterruptibly(released);
        }
        return real.create(name);
    }

    @Override
    public InputFile open(String name) {
        InputFile file = real.open(name);
        return !isData(name)
                ? file
                : new InputFile() {
                    @Override
                    public long size() {
                        return file.size();
                    }

                    @Override
                    public void read(long position, byte[] target, int offset, int length) {
                        file.read(position, target, offset, length);
                    }

                    @Override
                    @SuppressWarnings(
                            "restricted") // The one way to run code as an arena closes. The segment is never used.
                    public MemorySegment map(Arena arena) {
                        var _ = MemorySegment.NULL.reinterpret(
                                arena, _ -> unmappers.add(Thread.currentThread().getName()));
                        return file.map(arena);
                    }

                    @Override
                    public void close() {
                        file.close();
                    }
                };
    }

    @Override
    public Path path() {
        return real.path();
    }

    @Override
    public List<String> list() {
        return real.list();
    }

    @Override
    public OverwriteFile createSized(String name, long bytes, boolean syncsOften) {
        return real.createSized(name, bytes, syncsOften);
    }

    @Override
    public void rename(String from, String to) {
        real.rename(from, to);
    }

    @Override
    public void delete(String name) {
        real.delete(name);
    }

    @Override
    public void sync() {
        real.sync();
    }

    @Override
    public Lock lock() {
        return real.lock();
    }
}
