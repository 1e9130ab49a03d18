package dev.basalt.formats.infer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.basalt.formats.spi.InputFile;
import dev.basalt.formats.text.Names;
import dev.basalt.model.CancelledException;
import dev.basalt.model.FormatException;
import dev.basalt.model.Limits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The one pass over a file. The caller's thread cuts chunks and takes in their results in the file's order, so the
 * outcome does not depend on the threads that parse them.
 */
final class Survey {
    private static final int THREADS = Math.min(4, Runtime.getRuntime().availableProcessors());
    /** Chunks in flight. Wide rows get fewer, to bound the memory. */
    private static final int MOST_PENDING = 4 * THREADS;

    private static final int MOST_PENDING_COLUMNS = 4096;
    private static final int MOST_PENDING_CHARACTERS = 4 << 20;

    private record Work(Block block, RecordParser parser, Map<String, Profile> opening) implements Callable<Work> {
        @Override
        public Work call() {
            block.read(parser, opening);
            return this;
        }
    }

    private final InputFile file;
    private final Dialect dialect;
    private final Spool spool;
    private final Map<String, Integer> places = new LinkedHashMap<>();
    private final List<Profile> profiles = new ArrayList<>();
    private final Deque<Future<Work>> pending = new ArrayDeque<>();
    private final Deque<Work> idle = new ArrayDeque<>();
    /** The profiles of the first chunk, which is parsed before any other starts. */
    private final Map<String, Profile> opening = new HashMap<>();

    private long pendingCharacters;
    private boolean quotesWords;

    Survey(InputFile file, Dialect dialect, Spool spool) {
        this.file = file;
        this.dialect = dialect;
        this.spool = spool;
        quotesWords = dialect.quotesWords();
        for (Dialect.Heading heading : dialect.columns()) {
            place(heading.name());
        }
    }

    static void checkWidth(InputFile file, int columns) {
        if (columns > Limits.COLUMNS) {
            throw file.problem(String.format(Locale.ROOT, "it has more than the limit of %,d columns", Limits.COLUMNS));
        }
    }

    void run(Cutter cutter, Function<Block, RecordParser> parsers, Map<String, Character> marks) {
        try (ExecutorService threads = Executors.newFixedThreadPool(
                THREADS, Thread.ofPlatform().daemon().name("basalt-parse").factory())) {
            for (boolean first = true; ; first = false) {
                if (idle.isEmpty()) {
                    Block block = new Block(file, dialect, marks);
                    idle.push(new Work(block, parsers.apply(block), opening));
                }
                Work work = idle.pop();
                if (!fill(cutter, work.block().chunk())) {
                    break;
                }
                pendingCharacters += characters(work);
                if (first) {
                    open(work.call());
                } else {
                    pending.add(threads.submit(work));
                }
                while (!pending.isEmpty() && (pending.getFirst().isDone() || isBusy())) {
                    takeIn(await(pending.remove()));
                }
            }
            drain();
        }
    }

    /** A fault further up the file is reported before one that stops the cutter. */
    private boolean fill(Cutter cutter, Chunk chunk) {
        try {
            return cutter.fill(chunk);
        } catch (FormatException e) {
            drain();
            throw e;
        }
    }

    private boolean isBusy() {
        return pending.size() >= MOST_PENDING
                || pending.size() * places.size() > MOST_PENDING_COLUMNS
                || pendingCharacters > MOST_PENDING_CHARACTERS;
    }

    private static int characters(Work work) {
        Chunk chunk = work.block().chunk();
        return chunk.start(chunk.size());
    }

    private void drain() {
        while (!pending.isEmpty()) {
            takeIn(await(pending.remove()));
        }
    }

    private void open(Work first) {
        Block block = first.block();
        for (int i = 0; i < block.names().size(); i++) {
            opening.put(block.names().get(i), block.profiles().get(i));
        }
        takeIn(first);
    }

    private void takeIn(Work work) {
        Block block = work.block();
        List<Chunk.Fault> faults = block.chunk().faults();
        if (!faults.isEmpty()) {
            reject(faults);
        }
        int[] columns = new int[block.names().size()];
        for (int i = 0; i < columns.length; i++) {
            columns[i] = place(block.names().get(i));
            profiles.get(columns[i]).add(block.profiles().get(i));
        }
        if (block.rows() > 0) {
            spool.add(block, columns);
        }
        quotesWords |= block.quotesWords();
        pendingCharacters -= characters(work);
        if (characters(work) <= MOST_PENDING_CHARACTERS) {
            idle.push(work);
        }
    }

    private void reject(List<Chunk.Fault> faults) {
        faults.sort(Comparator.comparingLong(Chunk.Fault::line));
        for (Chunk.Fault fault : faults) {
            file.reject("line " + fault.line(), printable(fault.reason()), printable(fault.text()));
        }
    }

    /** Bytes that were not text become question marks. */
    private static String printable(String text) {
        return new String(text.getBytes(UTF_8), UTF_8);
    }

    private static Work await(Future<Work> work) {
        try {
            return work.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancelledException("the import was interrupted");
        } catch (ExecutionException e) {
            Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
            throw new IllegalStateException(e);
        }
    }

    private int place(String name) {
        Integer known = places.putIfAbsent(name, places.size());
        if (known != null) {
            return known;
        }
        checkWidth(file, places.size());
        profiles.add(new Profile());
        return places.size() - 1;
    }

    /** In the order in which they first came. */
    List<Dialect.Heading> headings() {
        if (!dialect.json()) {
            return dialect.columns();
        }
        List<String> keys = keys();
        List<String> names = Names.distinct(keys);
        return IntStream.range(0, keys.size())
                .mapToObj(i -> new Dialect.Heading(names.get(i), keys.get(i), false, false))
                .toList();
    }

    /** The columns' names as the parser gives them. */
    List<String> keys() {
        return List.copyOf(places.keySet());
    }

    List<Profile> profiles() {
        return profiles;
    }

    boolean quotesWords() {
        return quotesWords;
    }
}
