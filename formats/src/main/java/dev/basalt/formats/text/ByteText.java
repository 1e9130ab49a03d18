package dev.basalt.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.HexFormat;

/** Bytes as text that reads back exactly: printable UTF-8 stands for itself, and {@code \xNN} for any other byte. */
final class ByteText {
    private static final int ESCAPE_LENGTH = 4;

    private ByteText() {}

    static String format(byte[] bytes) {
        StringBuilder text = new StringBuilder(bytes.length);
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer rest = ByteBuffer.wrap(bytes);
        CharBuffer valid = CharBuffer.allocate(bytes.length);
        while (rest.hasRemaining()) {
            boolean malformed = decoder.decode(rest, valid.clear(), true).isError();
            valid.flip();
            for (int i = 0; i < valid.length(); i++) {
                char c = valid.charAt(i);
                if (Escapes.isControl(c) || isEscapeAt(valid, i)) {
                    escape(text, String.valueOf(c).getBytes(UTF_8));
                } else {
                    text.append(c);
                }
            }
            if (malformed) {
                escape(text, rest.get());
            }
        }
        return text.toString();
    }

    static byte[] parse(String text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(text.length());
        int copied = 0;
        for (int i = text.indexOf('\\'); i >= 0; i = text.indexOf('\\', i + 1)) {
            if (isEscapeAt(text, i)) {
                bytes.writeBytes(text.substring(copied, i).getBytes(UTF_8));
                copied = i + ESCAPE_LENGTH;
                bytes.write(HexFormat.fromHexDigits(text, i + 2, copied));
            }
        }
        bytes.writeBytes(text.substring(copied).getBytes(UTF_8));
        return bytes.toByteArray();
    }

    private static boolean isEscapeAt(CharSequence text, int at) {
        return at + ESCAPE_LENGTH <= text.length()
                && text.charAt(at) == '\\'
                && text.charAt(at + 1) == 'x'
                && HexFormat.isHexDigit(text.charAt(at + 2))
                && HexFormat.isHexDigit(text.charAt(at + 3));
    }

    private static void escape(StringBuilder text, byte... bytes) {
        HexFormat.of().withPrefix("\\x").formatHex(text, bytes);
    }
}
