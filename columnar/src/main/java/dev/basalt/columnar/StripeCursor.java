package dev.basalt.columnar;

import static java.util.Objects.requireNonNull;

import dev.basalt.columnar.encoding.Vectors;
import dev.basalt.core.FileCursor;
import dev.basalt.core.Keys;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.model.KeyRange;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Walks a stripe file's rows by position. */
final class StripeCursor extends FileCursor {
    /** After this many steps in a row, decoding whole vectors is likely to pay. */
    private static final int STEPS_BEFORE_DECODING_AHEAD = 128;

    private final StripeFile file;
    private final KeyRange range;
    private final boolean reverse;
    private final boolean withValues;
    private final int from;
    private final int to;
    private final ByteWriter keyBytes = new ByteWriter();
    private @Nullable StripeRows rows;
    private int position;
    private int steps;

    StripeCursor(StripeFile file, KeyRange range, boolean reverse, boolean withValues) {
        this.file = file;
        this.range = range;
        this.reverse = reverse;
        this.withValues = withValues;
        from = range.isEmpty() ? 0 : file.positionOf(range.start());
        to = range.isEmpty() ? 0 : file.positionAfter(range);
        position = reverse ? to : from - 1;
    }

    @Override
    public int position() {
        return position;
    }

    @Override
    public boolean next() {
        return step() && readRest();
    }

    @Override
    public boolean skipTo(byte[] boundary) {
        // The very next row is the answer often enough to try it before a search.
        if (!step()) {
            return false;
        }
        if ((Keys.compare(key, keyLength, boundary, boundary.length) < 0) == reverse) {
            return readRest();
        }
        if (!range.contains(boundary)) {
            return false;
        }
        steps = 0;
        int found = file.positionOf(boundary, rows);
        return moveTo(reverse ? Math.min(found - 1, position - 1) : Math.max(found, position + 1)) && readRest();
    }

    private boolean step() {
        steps++;
        return moveTo(reverse ? position - 1 : position + 1);
    }

    /** Reads the key alone. */
    private boolean moveTo(int target) {
        if (target < from || target >= to) {
            return false;
        }
        position = target;
        StripeRows current = rows;
        if (current == null || !current.stripe().holds(target)) {
            current = new StripeRows(file.stripeAt(target));
            rows = current;
        }
        int row = target - current.stripe().start();
        try {
            if (steps > STEPS_BEFORE_DECODING_AHEAD) {
                current.decodeAhead(Vectors.of(row), withValues);
            }
            current.readKey(row, keyBytes);
        } catch (RuntimeException e) {
            throw current.stripe().malformed(e);
        }
        key = keyBytes.array();
        keyLength = keyBytes.length();
        return true;
    }

    private boolean readRest() {
        if (withValues) {
            StripeRows current = requireNonNull(rows);
            int row = position - current.stripe().start();
            try {
                valueLength = current.seekValue(row);
                expiresAt = current.expiresAt(row);
            } catch (RuntimeException e) {
                throw current.stripe().malformed(e);
            }
        }
        return true;
    }

    @Override
    public void readValue(int start, byte[] target, int targetOffset, int length) {
        // Checked here, so that a caller's mistake is not reported as damage.
        Objects.checkFromIndexSize(start, length, valueLength);
        Objects.checkFromIndexSize(targetOffset, length, target.length);
        if (length > 0) {
            StripeRows current = requireNonNull(rows);
            try {
                current.copyValue(start, target, targetOffset, length);
            } catch (RuntimeException e) {
                throw current.stripe().malformed(e);
            }
        }
    }
}
