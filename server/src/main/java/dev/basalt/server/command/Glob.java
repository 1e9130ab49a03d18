package dev.basalt.server.command;

import dev.basalt.model.KeyRange;
import java.util.Arrays;

/** A pattern of {@code KEYS}: {@code *}, {@code ?}, {@code [a-z]}, {@code [^a]} and {@code \}, over bytes. */
final class Glob {
    static final Glob ALL = new Glob(new byte[] {'*'});

    private static final int NO_MATCH = -1;
    private static final int SHORT_BYTES = 32;

    private final byte[] pattern;

    Glob(byte[] pattern) {
        this.pattern = pattern;
    }

    /** Holds all that can match, so that a pattern with a plain start reads only its own keys. */
    KeyRange range() {
        int plain = 0;
        while (plain < pattern.length && "*?[\\".indexOf(pattern[plain]) < 0) {
            plain++;
        }
        return KeyRange.prefix(Arrays.copyOf(pattern, plain));
    }

    /** About how many times as long a match can take as with a short pattern. */
    int cost() {
        return 1 + pattern.length / SHORT_BYTES;
    }

    /** Only the last star is ever tried again, so no pattern takes exponential time. */
    boolean matches(byte[] text, int length) {
        int at = 0;
        int read = 0;
        int afterStar = NO_MATCH;
        int starredTo = 0;
        while (read < length) {
            if (at < pattern.length && pattern[at] == '*') {
                afterStar = ++at;
                starredTo = read;
                if (at == pattern.length) {
                    return true;
                }
                continue;
            }
            at = at < pattern.length ? matchOne(at, text[read++]) : NO_MATCH;
            if (at == NO_MATCH) {
                if (afterStar == NO_MATCH) {
                    return false;
                }
                at = afterStar;
                read = ++starredTo;
            }
        }
        while (at < pattern.length && pattern[at] == '*') {
            at++;
        }
        return at == pattern.length;
    }

    /** Returns where the pattern goes on. */
    private int matchOne(int at, byte b) {
        if (pattern[at] == '?') {
            return at + 1;
        } else if (pattern[at] == '[') {
            return matchClass(at + 1, b);
        }
        int literal = pattern[at] == '\\' && at + 1 < pattern.length ? at + 1 : at;
        return pattern[literal] == b ? literal + 1 : NO_MATCH;
    }

    private int matchClass(int start, byte b) {
        boolean negated = start < pattern.length && pattern[start] == '^';
        boolean found = false;
        int at = negated ? start + 1 : start;
        for (; at < pattern.length && pattern[at] != ']'; at++) {
            if (pattern[at] == '\\' && at + 1 < pattern.length) {
                found |= pattern[++at] == b;
            } else if (at + 2 < pattern.length && pattern[at + 1] == '-') {
                // Between the two ends, whichever comes first.
                found |= Byte.compareUnsigned(b, pattern[at]) * Byte.compareUnsigned(b, pattern[at + 2]) <= 0;
                at += 2;
            } else {
                found |= pattern[at] == b;
            }
        }
        return found == negated ? NO_MATCH : Math.min(at + 1, pattern.length);
    }
}
