package dev.basalt.query.expr;

import static java.util.Objects.requireNonNull;

import dev.basalt.core.row.Values;
import dev.basalt.model.ColumnType;
import dev.basalt.model.ColumnType.Kind;
import dev.basalt.model.Filter;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.List;

/**
 * The comparisons, which follow the rules of {@link Filter}. A comparison with a constant is bound as a filter is, so it
 * has the same answer whether or not it is pushed into a scan.
 */
public enum Comparison {
    EQUAL,
    NOT_EQUAL,
    LESS,
    AT_MOST,
    GREATER,
    AT_LEAST;

    /** The comparison that means the same when the operands change sides. */
    public Comparison mirrored() {
        return switch (this) {
            case LESS -> GREATER;
            case AT_MOST -> AT_LEAST;
            case GREATER -> LESS;
            case AT_LEAST -> AT_MOST;
            case EQUAL, NOT_EQUAL -> this;
        };
    }

    /** A column against a constant of any type that it can be compared with. */
    public Filter filter(String column, ColumnType type, Object constant) {

        if (!Types.isTime(type) || !(constant instanceof Temporal)) {
            boolean textAsBytes = Types.isText(type) && constant instanceof byte[];
            return filter(column, textAsBytes ? Spelling.decode((byte[]) constant) : constant);
        }
        LocalDateTime time = Times.inUtc(constant);
        if (type.kind() != Kind.DATE) {
            return filter(column, type.kind() == Kind.INSTANT ? time.toInstant(ZoneOffset.UTC) : time);
        }
        LocalDate day = time.toLocalDate();
        if (time.equals(day.atStartOfDay())) {
            return filter(column, day);
        }
        Filter after = Filter.greater(column, day);
        return switch (this) {
            case GREATER, AT_LEAST -> after;
            case LESS, AT_MOST -> Filter.not(after);
            case EQUAL -> after.and(Filter.not(after));
            case NOT_EQUAL -> after.or(Filter.not(after));
        };
    }

    private Filter filter(String column, Object value) {
        return switch (this) {
            case EQUAL -> Filter.equal(column, value);
            case NOT_EQUAL -> Filter.notEqual(column, value);
            case LESS -> Filter.less(column, value);
            case AT_MOST -> Filter.atMost(column, value);
            case GREATER -> Filter.greater(column, value);
            case AT_LEAST -> Filter.atLeast(column, value);
        };
    }

    public Expr of(Expr left, Expr right) {
        if (Constant.isNull(left) || Constant.isNull(right)) {
            return new Constant(ColumnType.BOOLEAN, null);
        }
        ColumnType common = Casts.common(left.type(), right.type());
        if (right instanceof Constant constant) {
            return Membership.of(left, this, requireNonNull(constant.value()));
        } else if (left instanceof Constant) {
            return mirrored().of(right, left);
        }
        ColumnType a = left.type();
        ColumnType b = right.type();
        if (common.isFloating()) {
            return a.kind() == Kind.LONG || b.kind() == Kind.LONG
                    ? ofOrder(Order.ofLongAndDouble(left, right))
                    : onLongs(oneZero(Casts.cast(left, common)), oneZero(Casts.cast(right, common)));
        } else if (!a.isStoredAsLong() || !b.isStoredAsLong()) {
            return ofOrder(Order.ofBytes(left, right));
        }
        return a.scale() == b.scale() ? onLongs(left, right) : ofOrder(Order.ofScaled(left, right));
    }

    /** Null counts as a value that equals only itself. */
    public static Expr distinct(Expr left, Expr right) {
        return Let.of(
                left,
                right,
                (a, b) -> Choice.coalesce(List.of(NOT_EQUAL.of(a, b), NOT_EQUAL.of(Logic.isNull(a), Logic.isNull(b)))));
    }

    private Expr ofOrder(Expr order) {
        return Membership.of(order, this, 0);
    }

    private static Expr oneZero(Expr floating) {
        return Unary.of(floating.type(), floating, (in, _, out, size) -> {
            for (int row = 0; row < size; row++) {
                out[row] = Values.withOneZero(in[row]);
            }
        });
    }

    private Expr onLongs(Expr left, Expr right) {
        long flip = this == EQUAL || this == AT_LEAST ? 1 : 0;
        return switch (this) {
            case GREATER, AT_MOST -> mirrored().onLongs(right, left);
            case EQUAL, NOT_EQUAL ->
                Binary.of(ColumnType.BOOLEAN, left, right, (a, b, _, out, size) -> differ(a, b, flip, out, size));
            case LESS, AT_LEAST ->
                Binary.of(ColumnType.BOOLEAN, left, right, (a, b, _, out, size) -> less(a, b, flip, out, size));
        };
    }

    private static void differ(long[] a, long[] b, long flip, long[] out, int size) {
        for (int row = 0; row < size; row++) {
            out[row] = (((a[row] - b[row]) | (b[row] - a[row])) >>> 63) ^ flip;
        }
    }

    private static void less(long[] a, long[] b, long flip, long[] out, int size) {
        for (int row = 0; row < size; row++) {
            long difference = a[row] - b[row];
            out[row] = ((difference ^ ((a[row] ^ b[row]) & (difference ^ a[row]))) >>> 63) ^ flip;
        }
    }
}
