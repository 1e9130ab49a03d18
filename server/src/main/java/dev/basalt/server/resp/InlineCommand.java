package dev.basalt.server.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/** Splits a line that a person typed into words, with the quotes and escapes that Redis allows. */
final class InlineCommand {
    /** A web page can make a browser send a request to any port, with commands in its method, headers or body. */
    private static final Pattern HTTP = Pattern.compile("(?i:^post\\s|^host:)|\\sHTTP/\\d(\\.\\d)?\r?\\z");

    private final String line;
    private int at;

    private InlineCommand(String line) {
        this.line = line;
    }

    static byte[][] split(byte[] bytes, int from, int to) {
        String line = new String(bytes, from, to - from, ISO_8859_1);
        if (HTTP.matcher(line).find()) {
            throw ErrorReply.protocol("this port speaks the Redis protocol, not HTTP");
        }
        return new InlineCommand(line).words();
    }

    private byte[][] words() {
        List<byte[]> words = new ArrayList<>();
        while (at < line.length()) {
            if (atWordEnd()) {
                at++;
            } else {
                words.add(word().getBytes(ISO_8859_1));
            }
        }
        return words.toArray(byte[][]::new);
    }

    private boolean atWordEnd() {
        return at == line.length() || " \t\r".indexOf(line.charAt(at)) >= 0;
    }

    private String word() {
        StringBuilder word = new StringBuilder();
        while (!atWordEnd()) {
            char c = take();
            if (c == '"' || c == '\'') {
                for (char inner = take(); inner != c; inner = take()) {
                    word.append(inner == '\\' ? escape(c) : inner);
                }
                if (!atWordEnd()) {
                    throw unbalanced();
                }
            } else {
                word.append(c);
            }
        }
        return word.toString();
    }

    private char escape(char quote) {
        if (quote == '\'') {
            return line.startsWith("'", at) ? take() : '\\';
        }
        char c = take();
        if (c == 'x' && isHexDigit(at) && isHexDigit(at + 1)) {
            at += 2;
            return (char) HexFormat.fromHexDigits(line, at - 2, at);
        }
        int named = "nrtba".indexOf(c);
        return named < 0 ? c : "\n\r\t\b\7".charAt(named);
    }

    private boolean isHexDigit(int index) {
        return index < line.length() && HexFormat.isHexDigit(line.charAt(index));
    }

    private char take() {
        if (at == line.length()) {
            throw unbalanced();
        }
        return line.charAt(at++);
    }

    private static ErrorReply unbalanced() {
        return ErrorReply.protocol("unbalanced quotes in request");
    }
}
