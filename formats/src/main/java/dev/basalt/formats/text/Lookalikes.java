package dev.basalt.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Finds text that a reader could take for a number, a date, a truth value or null. For one thread. */
public final class Lookalikes {
    private final NumberScanner number = new NumberScanner();
    private final TimeScanner time = new TimeScanner();

    public boolean looksTyped(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return looksTyped(bytes, 0, bytes.length);
    }

    public boolean looksTyped(byte[] text, int offset, int length) {
        int from = Words.start(text, offset, offset + length);
        int to = Words.end(text, from, offset + length);
        return Words.meaning(text, from, to) != Words.Meaning.NONE
                || (!Words.isLetter(text[from])
                        && (number.scan(text, from, to, '.') || number.scan(text, from, to, ',')))
                || isTime(text, from, to);
    }

    public boolean looksLikeTime(byte[] text, int offset, int length) {
        int from = Words.start(text, offset, offset + length);
        return isTime(text, from, Words.end(text, from, offset + length));
    }

    private boolean isTime(byte[] text, int from, int to) {
        return time.scan(text, from, to, true) || (time.orderMatters() && time.scan(text, from, to, false));
    }
}
