package dev.basalt.core.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.model.Limits;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Steps through one JSON document, strictly by RFC 8259 and in UTF-8, for one thread. It decodes nothing and never
 * throws: at a fault it jumps to the end, so that every loop over it stops, and {@link #finish} then returns false.
 *
 * {@snippet :
 * for (boolean more = scanner.enter(); more; more = scanner.next(isObject)) {
 *     if (isObject) scanner.key();
 *     scanner.skipValue();
 * }
 * }
 */
public final class JsonScanner {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long TOP_BITS = 0x8080808080808080L;
    private static final byte[] TRUE = "true".getBytes(UTF_8);
    private static final byte[] FALSE = "false".getBytes(UTF_8);
    private static final byte[] NULL = "null".getBytes(UTF_8);

    private final ByteWriter unescapedKey = new ByteWriter(0);
    private byte[] bytes = {};
    private int position;
    private int end;
    private int depth;
    private boolean failed;
    private boolean escaped;
    private byte[] keyArray = {};
    private int keyFrom;
    private int keyTo;

    public void start(byte[] document, int offset, int length) {
        bytes = document;
        position = offset;
        end = offset + length;
        depth = 0;
        failed = false;
    }

    /** Whether some bytes are exactly one JSON value. */
    public boolean accepts(byte[] document, int offset, int length) {
        start(document, offset, length);
        skipValue();
        return finish();
    }

    /** After the outermost value: whether all was well, and nothing but white space follows. */
    public boolean finish() {
        peek();
        return !failed && position == end;
    }

    /** An offset in the document's array. */
    public int position() {
        return position;
    }

    /** Passes white space, and returns the next byte, or 0 at the end. */
    public int peek() {
        for (; position < end; position++) {
            int next = bytes[position];
            if (next > ' ' || (next != ' ' && next != '\n' && next != '\r' && next != '\t')) {
                return next;
            }
        }
        return 0;
    }

    public static boolean opensContainer(int first) {
        return first == '{' || first == '[';
    }

    /** Passes the bracket that {@link #peek} has found. If nothing is inside, passes the other too and returns false. */
    public boolean enter() {
        int closing = bytes[position++] == '{' ? '}' : ']';
        if (depth == Limits.JSON_DEPTH) {
            return fail();
        } else if (peek() == closing) {
            position++;
            return false;
        }
        depth++;
        return true;
    }

    /** After a member or element: passes a comma and returns true, or passes the closing bracket. */
    public boolean next(boolean inObject) {
        int next = peek();
        if (next != ',' && next != (inObject ? '}' : ']')) {
            return fail();
        }
        position++;
        depth -= next == ',' ? 0 : 1;
        return next == ',';
    }

    /** The length of the array that {@link #peek} has found, without moving. */
    public int countElements() {
        int from = position;
        int count = 0;
        for (boolean more = enter(); more; more = next(false)) {
            skipValue();
            count++;
        }
        position = from;
        return count;
    }

    /** Passes a member's name and its colon. */
    public void key() {
        boolean quoted = peek() == '"';
        keyArray = bytes;
        keyFrom = position;
        keyTo = position;
        if (!quoted || !skipString()) {
            fail();
            return;
        }
        keyFrom++;
        keyTo = position - 1;
        if (escaped) {
            unescapedKey.clear();
            JsonStrings.unescape(bytes, keyFrom, keyTo, unescapedKey);
            keyArray = unescapedKey.array();
            keyFrom = 0;
            keyTo = unescapedKey.length();
        }
        if (peek() == ':') {
            position++;
        } else {
            fail();
        }
    }

    /** Whether the last {@link #key}, unescaped, is this. */
    public boolean keyIs(byte[] name) {
        return keyTo - keyFrom == name.length && Arrays.equals(keyArray, keyFrom, keyTo, name, 0, name.length);
    }

    public String keyText() {
        return new String(keyArray, keyFrom, keyTo - keyFrom, UTF_8);
    }

    /** Whether the last string had a backslash in it. */
    public boolean wasEscaped() {
        return escaped;
    }

    public void skipValue() {
        int first = peek();
        boolean valid = switch (first) {
            case '"' -> skipString();
            case '{', '[' -> skipContainer(first == '{');
            case 't' -> skipWord(TRUE);
            case 'f' -> skipWord(FALSE);
            case 'n' -> skipWord(NULL);
            default -> skipNumber();
        };
        if (!valid) {
            fail();
        }
    }

    private boolean skipContainer(boolean isObject) {
        for (boolean more = enter(); more; more = next(isObject)) {
            if (isObject) {
                key();
            }
            skipValue();
        }
        return !failed;
    }

    private boolean skipWord(byte[] word) {
        for (byte letter : word) {
            if (!take(letter)) {
                return false;
            }
        }
        return true;
    }

    private boolean skipNumber() {
        take('-');
        if ((!take('0') && !skipDigits()) || (take('.') && !skipDigits())) {
            return false;
        } else if (!take('e') && !take('E')) {
            return true;
        } else if (!take('-')) {
            take('+');
        }
        return skipDigits();
    }

    private boolean take(int expected) {
        boolean found = position < end && bytes[position] == expected;
        position += found ? 1 : 0;
        return found;
    }

    private boolean skipDigits() {
        int from = position;
        int at = from;
        while (at < end && bytes[at] >= '0' && bytes[at] <= '9') {
            at++;
        }
        position = at;
        return at > from;
    }

    private boolean skipString() {
        escaped = false;
        int at = position + 1;
        while ((at = skipOrdinary(at)) < end) {
            int next = bytes[at];
            if (next == '"') {
                position = at + 1;
                return true;
            }
            escaped |= next == '\\';
            int length = JsonStrings.characterBytes(bytes, at, end);
            if (length == 0) {
                break;
            }
            at += length;
        }
        return false;
    }

    /** Passes printable ASCII other than quotes and backslashes, eight bytes at a time. It may stop early, or pass the end. */
    private int skipOrdinary(int from) {
        int at = from;
        for (; at < end && at <= bytes.length - Long.BYTES; at += Long.BYTES) {
            long word = (long) WORD.get(bytes, at);
            // A borrow starts only at a byte that is itself marked, so the lowest mark is right.
            long marks = (word | (word - ' ' * ONES) | ((word ^ ('"' * ONES)) - ONES) | ((word ^ ('\\' * ONES)) - ONES))
                    & TOP_BITS;
            if (marks != 0) {
                return at + (Long.numberOfTrailingZeros(marks) >>> 3);
            }
        }
        return at;
    }

    private boolean fail() {
        failed = true;
        position = end;
        return false;
    }
}
