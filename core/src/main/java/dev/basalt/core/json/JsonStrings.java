package dev.basalt.core.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.core.io.ByteWriter;
import java.util.HexFormat;

/** What lies between the quotes of a JSON string. */
public final class JsonStrings {
    private static final String ESCAPES = "\"\\/bfnrt";
    private static final String ESCAPED = "\"\\/\b\f\n\r\t";
    private static final int UNICODE_ESCAPE_BYTES = 6;
    private static final int REPLACEMENT = 0xFFFD;

    private JsonStrings() {}

    /** The length of the character or escape at {@code at}, or 0 if a string cannot hold it. */
    static int characterBytes(byte[] bytes, int at, int end) {
        int first = bytes[at] & 0xFF;
        if (first == '\\') {
            return at + 1 < end && ESCAPES.indexOf(bytes[at + 1]) >= 0
                    ? 2
                    : codeUnit(bytes, at, end) >= 0 ? UNICODE_ESCAPE_BYTES : 0;
        } else if (first < 0x80) {
            return first < ' ' ? 0 : 1;
        }
        int length = first < 0xC2 || first > 0xF4 ? 0 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
        if (length > end - at) {
            return 0;
        }
        // The second byte's range rules out overlong forms, surrogates, and what lies past U+10FFFF.
        int least = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
        int greatest = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
        for (int i = 1; i < length; i++) {
            int next = bytes[at + i] & 0xFF;
            if (next < least || next > greatest) {
                return 0;
            }
            least = 0x80;
            greatest = 0xBF;
        }
        return length;
    }

    /** The UTF-16 unit of the escape at {@code at}, or -1 if there is no such escape. */
    private static int codeUnit(byte[] bytes, int at, int end) {
        if (end - at < UNICODE_ESCAPE_BYTES || bytes[at] != '\\' || bytes[at + 1] != 'u') {
            return -1;
        }
        int unit = 0;
        for (int i = at + 2; i < at + UNICODE_ESCAPE_BYTES; i++) {
            if (!HexFormat.isHexDigit(bytes[i])) {
                return -1;
            }
            unit = (unit << 4) | HexFormat.fromHexDigit(bytes[i]);
        }
        return unit;
    }

    /** Adds the text of a valid string to {@code out}, in UTF-8. Half a surrogate pair becomes U+FFFD. */
    public static void unescape(byte[] bytes, int from, int to, ByteWriter out) {
        for (int at = from; at < to; ) {
            if (bytes[at] != '\\') {
                out.fixedByte(bytes[at++]);
            } else if (bytes[at + 1] != 'u') {
                out.fixedByte(ESCAPED.charAt(ESCAPES.indexOf(bytes[at + 1])));
                at += 2;
            } else {
                char unit = (char) codeUnit(bytes, at, to);
                at += UNICODE_ESCAPE_BYTES;
                char following = (char) codeUnit(bytes, at, to);
                int codePoint = Character.isSurrogate(unit) ? REPLACEMENT : unit;
                if (Character.isSurrogatePair(unit, following)) {
                    codePoint = Character.toCodePoint(unit, following);
                    at += UNICODE_ESCAPE_BYTES;
                }
                out.raw(Character.toString(codePoint).getBytes(UTF_8));
            }
        }
    }
}
