package dev.basalt.server.command;

import dev.basalt.core.Mutation;
import dev.basalt.server.resp.ErrorReply;
import org.jspecify.annotations.Nullable;

/** The four ways to say when a key expires, named as the options of {@code SET}. */
enum Expiry {
    EX(1000, true),
    PX(1, true),
    EXAT(1000, false),
    PXAT(1, false);

    private final int unitMillis;
    private final boolean relative;

    Expiry(int unitMillis, boolean relative) {
        this.unitMillis = unitMillis;
        this.relative = relative;
    }

    static @Nullable Expiry named(String option) {
        return switch (option) {
            case "ex" -> EX;
            case "px" -> PX;
            case "exat" -> EXAT;
            case "pxat" -> PXAT;
            default -> null;
        };
    }

    /** The instant that a word of the call means. */
    long read(Call call, int index) {
        try {
            long millis = Math.multiplyExact(call.integer(index), unitMillis);
            return Math.min(relative ? Math.addExact(millis, call.keys.now()) : millis, Mutation.NEVER - 1);
        } catch (ArithmeticException e) {
            throw invalid(call);
        }
    }

    long readPositive(Call call, int index) {
        if (call.integer(index) <= 0) {
            throw invalid(call);
        }
        return read(call, index);
    }

    /** An instant in this form, to the nearest unit. */
    long express(long expiresAt, long now) {
        long millis = relative ? expiresAt - now : expiresAt;
        return Long.divideUnsigned(millis + unitMillis / 2, unitMillis);
    }

    private static ErrorReply invalid(Call call) {
        return new ErrorReply("ERR invalid expire time in '" + call.command.name + "' command");
    }
}
