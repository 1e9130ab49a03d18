package dev.basalt.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.sql.parse.Lexer;
import dev.basalt.sql.parse.Token;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.util.function.ObjIntConsumer;

/** Hands a script on in pieces that end with a statement, so that it runs as it arrives and need not fit in memory. */
final class ScriptReader {
    private ScriptReader() {}

    /** Gives each piece with the number of its first line. */
    static void read(InputStream script, ObjIntConsumer<String> pieces) {
        Reader in = new InputStreamReader(script, UTF_8.newDecoder());
        StringBuilder pending = new StringBuilder();
        char[] buffer = new char[64 << 10];
        int line = 1;
        long tried = 0;
        try {
            for (int count; (count = in.read(buffer)) >= 0; ) {
                pending.append(buffer, 0, count);
                // Looking again only when the text has doubled keeps a very long statement from taking quadratic time.
                if (pending.length() < 2 * tried && tried > buffer.length) {
                    continue;
                }
                String piece = pending.substring(0, wholeLinesOfStatements(pending.toString()));
                pending.delete(0, piece.length());
                tried = pending.length();
                pieces.accept(piece, line);
                line += Mistake.lineBreaks(piece);
            }
        } catch (CharacterCodingException e) {
            throw new Failure("the script is not UTF-8 text, at line " + line + " or after it", e);
        } catch (IOException e) {
            throw new Failure("cannot read the script: " + e.getMessage(), e);
        }
        pieces.accept(pending.toString(), line);
    }

    /** The length up to the last line that ends with a statement's semicolon, or 0. */
    private static int wholeLinesOfStatements(String text) {
        for (Token token : Lexer.tokens(text).reversed()) {
            if (token.is(";")) {
                int end = token.end();
                while (end < text.length() && " \t\r".indexOf(text.charAt(end)) >= 0) {
                    end++;
                }
                if (text.startsWith("\n", end)) {
                    return end + 1;
                }
            }
        }
        return 0;
    }
}
