package dev.basalt.server.command;

import dev.basalt.server.resp.ErrorReply;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The options of {@code SET} and {@code GETEX}. One may be repeated, but not joined by another of its kind. */
final class SetOptions {
    /** Empty, or one of {@code nx}, {@code xx}, {@code ifeq} and {@code ifne}. */
    String condition = "";

    /** What {@code ifeq} or {@code ifne} compares with. */
    byte @Nullable [] comparand;

    /** Empty, {@code keepttl}, {@code persist}, or the name of an {@link Expiry}. */
    String lifetime = "";

    boolean get;
    private int expiryIndex;

    SetOptions(Call call, int from, Set<String> allowed) {
        int at = from;
        while (at < call.size()) {
            String option = call.keyword(at++);
            if (Expiry.named(option) != null) {
                lifetime = only(lifetime, option);
                expiryIndex = at++;
            } else if (!allowed.contains(option)) {
                throw ErrorReply.syntax();
            } else if (option.equals("get")) {
                get = true;
            } else if (option.equals("keepttl") || option.equals("persist")) {
                lifetime = only(lifetime, option);
            } else {
                condition = only(condition, option);
                comparand = option.startsWith("if") ? call.word(at++) : null;
            }
        }
        if (at > call.size()) {
            throw ErrorReply.syntax();
        }
    }

    private static String only(String before, String option) {
        if (!before.isEmpty() && !before.equals(option)) {
            throw ErrorReply.syntax();
        }
        return option;
    }

    long expiresAt(Call call, long otherwise) {
        Expiry form = Expiry.named(lifetime);
        return form == null ? otherwise : form.readPositive(call, expiryIndex);
    }
}
