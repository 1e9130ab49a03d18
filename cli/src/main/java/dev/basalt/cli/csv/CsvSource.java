package dev.basalt.cli.csv;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;

/** CSV bytes, plain or gzipped, that can be read more than once. */
public record CsvSource(String name, Opener opener) {
    private static final int BUFFER_BYTES = 64 << 10;
    private static final char BYTE_ORDER_MARK = 0xFEFF;

    /** Gives the bytes from their start. */
    @FunctionalInterface
    public interface Opener {
        InputStream open() throws IOException;
    }

    public static CsvSource of(Path file) {
        CsvSource source = new CsvSource(file.toString(), () -> Files.newInputStream(file));
        if (!Files.exists(file)) {
            throw source.problem("there is no such file");
        }
        if (!Files.isRegularFile(file)) {
            throw source.problem("is not a regular file, and an import reads its input more than once");
        }
        return source;
    }

    /** The text, from a reader that fails on bytes that are not valid in the encoding. */
    BufferedReader text(Charset encoding) throws IOException {
        InputStream bytes = new BufferedInputStream(opener.open(), BUFFER_BYTES);
        try {
            bytes.mark(2);
            boolean gzipped = (bytes.read() | bytes.read() << 8) == GZIPInputStream.GZIP_MAGIC;
            bytes.reset();
            BufferedReader text = new BufferedReader(new InputStreamReader(
                    gzipped ? new GZIPInputStream(bytes, BUFFER_BYTES) : bytes, encoding.newDecoder()));
            text.mark(1);
            if (text.read() != BYTE_ORDER_MARK) {
                text.reset();
            }
            return text;
        } catch (IOException e) {
            bytes.close();
            throw e;
        }
    }

    public CsvException problem(String what) {
        return new CsvException(name + ": " + what, null);
    }

    public CsvException problem(long line, String what) {
        return new CsvException(name + ", line " + line + ": " + what, null);
    }
}
