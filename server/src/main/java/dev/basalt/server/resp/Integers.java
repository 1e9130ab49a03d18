package dev.basalt.server.resp;

import static java.nio.charset.StandardCharsets.US_ASCII;

/** Integers as Redis writes them: no plus sign, no leading zero, no space. */
public final class Integers {
    private static final String NOT_AN_INTEGER = "ERR value is not an integer or out of range";

    private Integers() {}

    public static long parse(byte[] text) {
        return parse(text, NOT_AN_INTEGER);
    }

    /** Throws {@link ErrorReply} with the given message for anything else. */
    public static long parse(byte[] text, String error) {
        return parse(text, 0, text.length, error);
    }

    static long parse(byte[] text, int from, int to, String error) {
        boolean negative = from < to && text[from] == '-';
        int at = negative ? from + 1 : from;
        if (at == to || to - at > 19 || (text[at] == '0' && to - from > 1)) {
            throw new ErrorReply(error);
        }
        long magnitude = 0;
        for (; at < to; at++) {
            int digit = text[at] - '0';
            if (digit < 0 || digit > 9) {
                throw new ErrorReply(error);
            }
            magnitude = magnitude * 10 + digit;
        }
        // Nineteen digits fit in 64 bits, so too large a number shows as a negative one.
        if (magnitude < 0 && !(negative && magnitude == Long.MIN_VALUE)) {
            throw new ErrorReply(error);
        }
        return negative ? -magnitude : magnitude;
    }

    public static byte[] format(long value) {
        return Long.toString(value).getBytes(US_ASCII);
    }
}
