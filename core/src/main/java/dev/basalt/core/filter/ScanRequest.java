package dev.basalt.core.filter;

import dev.basalt.model.Column;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * What one column scan asks of every file.
 *
 * @param columns the batch's columns, as the table has them now; a file that lacks one gives nulls for it
 * @param nowMillis rows that expire at or before this instant are left out
 * @param fields for each id, the JSON field that it stands for, if any
 * @param spare the buffers of splits that have ended
 */
public record ScanRequest(
        List<Column> columns,
        Predicate predicate,
        long nowMillis,
        ScanCounters counters,
        IntFunction<ScanNames.@Nullable Field> fields,
        Deque<ScanBuffers> spare) {
    public ScanRequest(List<Column> columns, Predicate predicate, long nowMillis, ScanCounters counters) {
        this(columns, predicate, nowMillis, counters, _ -> null, new ConcurrentLinkedDeque<>());
    }

    /** The same scan, in which ids may stand for the fields that have been named. */
    public ScanRequest naming(ScanNames names) {
        return new ScanRequest(columns, predicate, nowMillis, counters, names::field, spare);
    }

    /** The same scan, of the rows that also pass another predicate. */
    public ScanRequest narrowedBy(Predicate other) {
        return new ScanRequest(
                columns, new Predicate.And(List.of(other, predicate)), nowMillis, counters, fields, spare);
    }

    /** The predicate, for rows of which some may have expired. */
    public Predicate withExpiry() {
        int expiry = ScanCounters.EXPIRY_COLUMN_ID;
        LongRanges later = LongRanges.between(Long.MIN_VALUE, nowMillis).complement();
        Predicate live =
                new Predicate.Or(List.of(new Predicate.IsNull(expiry, true), new Predicate.LongIn(expiry, later)));
        return new Predicate.And(List.of(live, predicate));
    }

    public ScanBuffers takeBuffers() {
        ScanBuffers buffers = spare.pollFirst();
        return buffers != null ? buffers : new ScanBuffers(columns);
    }

    /** The last ones given back are the first taken, which is mostly by the same thread. */
    public void giveBack(ScanBuffers buffers) {
        spare.addFirst(buffers);
    }
}
