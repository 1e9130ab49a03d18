package dev.basalt.formats.text;

import com.google.common.base.Ascii;
import java.nio.charset.StandardCharsets;

/** The words that stand for a value or for none, in any letter case. */
public final class Words {
    /** What a word means in a column that is not text. */
    public enum Meaning {
        NULL,
        TRUE,
        FALSE,
        NAN,
        INFINITY,
        MINUS_INFINITY,
        NONE
    }

    private static final int LONGEST = "-infinity".length();
    private static final String INITIALS = "-+?#<(\\nNtTfFiI";

    private Words() {}

    /** For UTF-8 with no padding. */
    public static Meaning meaning(byte[] text, int from, int to) {
        if (from == to) {
            return Meaning.NULL;
        }
        if (to - from > LONGEST || isDigit(text[to - 1]) || INITIALS.indexOf(text[from]) < 0) {
            return Meaning.NONE;
        }
        return switch (Ascii.toLowerCase(new String(text, from, to - from, StandardCharsets.ISO_8859_1))) {
            case "-", "--", "?", "na", "n/a", "n.a.", "#n/a", "<na>", "nat", "null", "(null)", "none", "nil", "\\n" ->
                Meaning.NULL;
            case "true" -> Meaning.TRUE;
            case "false" -> Meaning.FALSE;
            case "nan" -> Meaning.NAN;
            case "inf", "+inf", "infinity", "+infinity" -> Meaning.INFINITY;
            case "-inf", "-infinity" -> Meaning.MINUS_INFINITY;
            default -> Meaning.NONE;
        };
    }

    /** Where the text starts after any spaces, tabs and no-break spaces. */
    public static int start(byte[] text, int from, int to) {
        int at = from;
        while (at < to) {
            if (text[at] == ' ' || text[at] == '\t') {
                at++;
            } else if (isNoBreakSpace(text, at, to)) {
                at += 2;
            } else {
                break;
            }
        }
        return at;
    }

    /** Where the text ends before any such padding. */
    public static int end(byte[] text, int from, int to) {
        int at = to;
        while (at > from) {
            if (text[at - 1] == ' ' || text[at - 1] == '\t') {
                at--;
            } else if (at - 2 >= from && isNoBreakSpace(text, at - 2, to)) {
                at -= 2;
            } else {
                break;
            }
        }
        return at;
    }

    static boolean isNoBreakSpace(byte[] text, int at, int to) {
        return text[at] == (byte) 0xC2 && at + 1 < to && text[at + 1] == (byte) 0xA0;
    }

    /** The narrow no-break space, which parts thousands in French and stands before PM in recent English. */
    static boolean isNarrowSpace(byte[] text, int at, int to) {
        return isPunctuation(text, at, to, 0x80, 0xAF);
    }

    static boolean isMinusSign(byte[] text, int at, int to) {
        return isPunctuation(text, at, to, 0x88, 0x92);
    }

    private static boolean isPunctuation(byte[] text, int at, int to, int second, int third) {
        return at + 2 < to && text[at] == (byte) 0xE2 && text[at + 1] == (byte) second && text[at + 2] == (byte) third;
    }

    public static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }

    public static boolean isLetter(int c) {
        return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
    }
}
