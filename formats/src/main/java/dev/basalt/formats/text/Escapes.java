package dev.basalt.formats.text;

import java.util.HexFormat;
import java.util.function.IntPredicate;

/** Keeps users' text from acting on a terminal. */
public final class Escapes {
    private Escapes() {}

    /** Text on one line, with every control character spelled out. */
    public static String visible(String text) {
        return replace(text, Escapes::isControl);
    }

    /** JSON that means the same, with the control characters that JSON lets stand spelled out too. */
    public static String visibleJson(String json) {
        return replace(json, c -> c > ' ' && isControl(c));
    }

    /** A user's value in a message: quoted, and cut short if it is long. */
    public static String quoted(String text) {
        int shownCharacters = 60;
        return text.codePointCount(0, text.length()) <= shownCharacters
                ? '"' + text + '"'
                : '"' + text.substring(0, text.offsetByCodePoints(0, shownCharacters)) + "...\"";
    }

    /** Counts line separators, and the marks that reorder the text around them, as control characters. */
    static boolean isControl(int c) {
        return Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    }

    private static String replace(String text, IntPredicate escaped) {
        int clean = 0;
        while (clean < text.length() && !escaped.test(text.charAt(clean))) {
            clean++;
        }
        if (clean == text.length()) {
            return text;
        }
        StringBuilder out = new StringBuilder().append(text, 0, clean);
        for (int i = clean; i < text.length(); i++) {
            char c = text.charAt(i);
            if (!escaped.test(c)) {
                out.append(c);
                continue;
            }
            out.append(
                    switch (c) {
                        case '\n' -> "\\n";
                        case '\r' -> "\\r";
                        case '\t' -> "\\t";
                        default -> "\\u" + HexFormat.of().toHexDigits(c);
                    });
        }
        return out.toString();
    }
}
