package dev.basalt.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.formats.text.Lookalikes;

/**
 * Which text is written in quotes: what CSV requires, and what would otherwise read back as something else. So the
 * reader can tell such quotes from those of a writer that quotes every word. For one thread.
 */
final class Quoting {
    private final boolean[] special = new boolean[256];
    private final Lookalikes lookalikes = new Lookalikes();

    Quoting(char delimiter) {
        // A reader that has to find the delimiter must not find another. Tabs are known from the file's name.
        String marks = "\"\r\n" + delimiter + (delimiter == '\t' ? "" : ",;\t|");
        for (byte mark : marks.getBytes(UTF_8)) {
            special[mark & 0xFF] = true;
        }
    }

    boolean isNeeded(byte[] text, int offset, int length) {
        for (int i = offset; i < offset + length; i++) {
            if (special[text[i] & 0xFF]) {
                return true;
            }
        }
        return looksTyped(text, offset, length);
    }

    boolean looksTyped(byte[] text, int offset, int length) {
        return lookalikes.looksTyped(text, offset, length);
    }

    /** Whether the text is a word that {@link CsvOutput} never quotes in a row. */
    boolean isNeedless(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return !text.isEmpty()
                && Character.isLetter(text.charAt(0))
                && !isNeeded(bytes, 0, bytes.length)
                && text.indexOf(',') < 0
                && text.indexOf(';') < 0
                && text.indexOf('|') < 0;
    }
}
