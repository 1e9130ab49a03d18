package dev.basalt.bench.suite;

import dev.basalt.bench.result.Measurement;
import dev.basalt.bench.result.Target;
import dev.basalt.bench.result.Unit;
import dev.basalt.bench.side.Side;
import dev.basalt.bench.side.Store;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * One run of one suite on one side, and the clocks that time it.
 *
 * @param entries the scale, from which each suite derives its size
 * @param phaseNanos how long a phase that is bounded by time lasts, after a warm-up of a fifth as long
 * @param pacedPutsPerSecond the rate at which put latency is measured
 */
public record Trial(
        Side side,
        Path directory,
        int entries,
        long phaseNanos,
        double pacedPutsPerSecond,
        Consumer<Measurement> sink) {
    private static final int WARM_UP_DIVISOR = 5;
    private static final int MAX_STEPS_PER_CLOCK_READ = 64;

    Store open(Store.Mode mode) {
        return side.open(directory, mode, 1);
    }

    void record(String title, Unit unit, Target target, double value) {
        sink.accept(new Measurement(title, unit, target, value));
    }

    /** Times {@code work}, which does {@code count} operations, until the store has caught up with it. */
    void timeLoad(String title, Target target, Store store, long count, Runnable work) {
        long start = System.nanoTime();
        work.run();
        store.settle();
        record(title, Unit.PER_SECOND, target, perSecond(count, System.nanoTime() - start));
    }

    /** Repeats a long pass over {@code count} entries for a phase, and at least once. */
    void timePasses(String title, Target target, long count, Runnable pass) {
        Span span = repeat(_ -> pass.run(), 0, System.nanoTime() + phaseNanos);
        record(title, Unit.PER_SECOND, target, perSecond(span.steps * count, span.end - span.start));
    }

    /** Repeats an operation for a phase. It is given a number that no other call gets. */
    void time(String title, Target target, LongConsumer operation) {
        time(title, target, List.of(operation));
    }

    /** As {@link #time(String, Target, LongConsumer)}, with a thread for each operation. */
    void time(String title, Target target, List<LongConsumer> operations) {
        long warm = System.nanoTime() + phaseNanos / WARM_UP_DIVISOR;
        List<Span> spans;
        try (ExecutorService threads = Executors.newFixedThreadPool(operations.size())) {
            List<CompletableFuture<Span>> running = new ArrayList<>();
            for (LongConsumer operation : operations) {
                // Steps differ between phases, so none finds its keys cached by an earlier one, but not between sides.
                long firstStep = ((title.hashCode() & 0xFFFFL) << 40) + ((long) running.size() << 32);
                running.add(CompletableFuture.supplyAsync(
                        () -> repeat(
                                operation, firstStep + repeat(operation, firstStep, warm).steps, warm + phaseNanos),
                        threads));
            }
            spans = running.stream().map(CompletableFuture::join).toList();
        }
        long start = spans.stream().mapToLong(Span::start).min().orElseThrow();
        long end = spans.stream().mapToLong(Span::end).max().orElseThrow();
        record(
                title,
                Unit.PER_SECOND,
                target,
                perSecond(spans.stream().mapToLong(Span::steps).sum(), end - start));
    }

    private record Span(long steps, long start, long end) {}

    private static Span repeat(LongConsumer operation, long firstStep, long deadline) {
        long start = System.nanoTime();
        long steps = 0;
        long now;
        do {
            // Quick operations share a reading of the clock; slow ones must not overrun the deadline by much.
            long stop = steps + Math.min(MAX_STEPS_PER_CLOCK_READ, 1 + steps / 16);
            while (steps < stop) {
                operation.accept(firstStep + steps++);
            }
            now = System.nanoTime();
        } while (now - deadline < 0);
        return new Span(steps, start, now);
    }

    private static double perSecond(long count, long nanos) {
        return count * 1e9 / nanos;
    }
}
