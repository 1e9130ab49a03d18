package dev.basalt.cli;

import dev.basalt.formats.text.Escapes;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** Takes lines of UTF-8 text, and prints them with their control characters escaped, all but tabs and line ends. */
final class TerminalText extends OutputStream {
    private final Output out;
    private final ByteArrayOutputStream cell = new ByteArrayOutputStream();

    TerminalText(Output out) {
        this.out = out;
    }

    @Override
    public void write(int value) {
        if (value == '\n' || value == '\t') {
            out.verbatim(Escapes.visible(cell.toString(StandardCharsets.UTF_8)) + (char) value);
            cell.reset();
        } else {
            cell.write(value);
        }
    }
}
