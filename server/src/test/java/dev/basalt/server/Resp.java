package dev.basalt.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** A reply, read strictly. Its bytes are the characters of {@code text}. */
record Resp(char type, String text, List<Resp> items) {
    static Resp read(InputStream in) throws IOException {
        String line = line(in);
        char type = line.charAt(0);
        String text = line.substring(1);
        List<Resp> items = new ArrayList<>();
        if ("$=*~%".indexOf(type) < 0 || text.equals("-1")) {
            if ("+-:_#,$*".indexOf(type) < 0) {
                throw new AssertionError("not a reply: " + line);
            }
            return "$*".indexOf(type) < 0 ? new Resp(type, text, items) : new Resp('_', line, items);
        }
        int size = Integer.parseInt(text);
        if (type == '$' || type == '=') {
            String body = new String(in.readNBytes(size), ISO_8859_1);
            if (!line(in).isEmpty()) {
                throw new AssertionError("a string is longer than it says");
            }
            return new Resp(type, body, items);
        }
        for (int i = 0; i < (type == '%' ? 2 * size : size); i++) {
            items.add(read(in));
        }
        return new Resp(type, "", items);
    }

    private static String line(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int b = in.read(); b != '\r'; b = in.read()) {
            if (b < 0) {
                throw new EOFException();
            } else if (b == '\n') {
                throw new AssertionError("a bare line feed follows " + line);
            }
            line.append((char) b);
        }
        if (in.read() != '\n') {
            throw new AssertionError("a bare carriage return follows " + line);
        }
        return line.toString();
    }

    Resp item(int index) {
        return items.get(index);
    }

    List<String> texts() {
        return items.stream().map(Resp::text).toList();
    }

    /** Strings are bare and arrays are in brackets. The null of RESP2 is {@code $-1} or {@code *-1}. */
    @Override
    public String toString() {
        return switch (type) {
            case '$' -> text;
            case '_' -> text.isEmpty() ? "_" : text;
            case '*' -> items.toString();
            case '%', '~' -> type + items.toString();
            default -> type + text;
        };
    }
}
