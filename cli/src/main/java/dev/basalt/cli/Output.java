package dev.basalt.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.formats.text.Escapes;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Standard output for results and standard error for all else, both in UTF-8. */
final class Output {
    private static final int FILE_TYPE_BITS = 0xF000;
    private static final int PIPE = 0x1000;
    private static final int SOCKET = 0xC000;

    private final OutputStream stream;
    private final Writer results;
    private final PrintStream notes;
    private final boolean terminal;
    private final boolean showsProgress;

    /** Whoever was reading the results has stopped, as {@code head} does. */
    static final class ReaderGone extends RuntimeException {}

    Output(OutputStream results, OutputStream notes, boolean terminal) {
        this(results, notes, terminal, false);
    }

    Output(OutputStream results, OutputStream notes, boolean terminal, boolean showsProgress) {
        this.stream = results;
        this.showsProgress = showsProgress;
        this.results = new BufferedWriter(new OutputStreamWriter(results, UTF_8), 32 << 10);
        this.notes = new PrintStream(notes, true, UTF_8);
        this.terminal = terminal;
    }

    /** Whether results go straight to a terminal. */
    boolean isTerminal() {
        return terminal;
    }

    /** Whether standard error is a terminal. */
    boolean showsProgress() {
        return showsProgress;
    }

    /** Takes the place of the line that standard error's terminal stands on. */
    void status(String text) {
        notes.print("\r\033[K" + text);
        notes.flush();
    }

    /** For results that are not lines of text. They go straight out, with no buffer. */
    OutputStream bytes() {
        return new OutputStream() {
            @Override
            public void write(int value) {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                try {
                    stream.write(bytes, offset, length);
                } catch (IOException e) {
                    throw unwritable(e);
                }
            }
        };
    }

    /** A line of results, with its control characters escaped. */
    void line(String text) {
        verbatim(Escapes.visible(text));
        verbatim("\n");
    }

    /** Prints the details of a failure, which must be reported even if nobody reads them to their end. */
    void linesBeforeFailure(List<String> lines) {
        try {
            lines.forEach(this::line);
            flush();
        } catch (ReaderGone e) {
            // The exit status still tells.
        }
    }

    /** For formats that do their own escaping. */
    void verbatim(String text) {
        try {
            results.write(text);
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    /** A line of progress or an error, with its control characters escaped. */
    void note(String text) {
        notes.println(Escapes.visible(text));
    }

    void flush() {
        try {
            results.flush();
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    private static RuntimeException unwritable(IOException cause) {
        return isPiped() ? new ReaderGone() : new Failure("cannot write the results: " + cause.getMessage(), cause);
    }

    /** Java tells a closed pipe from a full disk only by a message in the user's language. */
    private static boolean isPiped() {
        try {
            int type = (Integer) Files.getAttribute(Path.of("/dev/stdout"), "unix:mode") & FILE_TYPE_BITS;
            return type == PIPE || type == SOCKET;
        } catch (IOException | UnsupportedOperationException unknown) {
            return false;
        }
    }
}
