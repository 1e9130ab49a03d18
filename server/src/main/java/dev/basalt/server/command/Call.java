package dev.basalt.server.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Utf8;
import dev.basalt.server.keyspace.Keyspace;
import dev.basalt.server.keyspace.Tables;
import dev.basalt.server.resp.ErrorReply;
import dev.basalt.server.resp.Integers;
import dev.basalt.server.resp.Reply;
import dev.basalt.store.DirectAccess;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** One run of one command: its words, which count from the name at 0, and what it may touch. */
final class Call {
    private static final int MAX_KEYWORD_BYTES = 48;

    final Client client;
    final Command command;
    final Reply reply;
    final DirectAccess access;
    final Tables tables;
    final Keyspace keys;
    private final byte[][] words;
    private final boolean mayTakeLong;

    /** The command has found that it has much to read, and must start again on {@link Lane#SCAN}. */
    static final class TooLong extends RuntimeException {
        TooLong() {
            super(null, null, false, false);
        }
    }

    Call(Client client, Command command, byte[][] words, DirectAccess access, Tables tables, boolean mayTakeLong) {
        this.client = client;
        this.command = command;
        this.words = words;
        this.access = access;
        this.tables = tables;
        this.mayTakeLong = mayTakeLong;
        this.reply = client.reply;
        this.keys = new Keyspace(tables, client.database);
    }

    /** In lower case. What is too long to be a name or an option is cut, and so stays unknown. */
    static String keyword(byte[] word) {
        return Ascii.toLowerCase(new String(word, 0, Math.min(word.length, MAX_KEYWORD_BYTES), ISO_8859_1));
    }

    static ErrorReply wrongArity(Command command) {
        return new ErrorReply("ERR wrong number of arguments for '" + command.name + "' command");
    }

    int size() {
        return words.length;
    }

    byte[] key() {
        return words[1];
    }

    /** An option whose value is missing is a syntax error. */
    byte[] word(int index) {
        if (index >= words.length) {
            throw ErrorReply.syntax();
        }
        return words[index];
    }

    String keyword(int index) {
        return keyword(word(index));
    }

    String text(int index, Supplier<RuntimeException> ifNotUtf8) {
        if (!Utf8.isWellFormed(word(index))) {
            throw ifNotUtf8.get();
        }
        return new String(word(index), UTF_8);
    }

    long integer(int index) {
        return Integers.parse(word(index));
    }

    int database(int index) {
        long number = integer(index);
        if (number != (int) number) {
            throw new ErrorReply("ERR value is out of range, value must between -2147483648 and 2147483647");
        } else if (number < 0 || number >= Keyspace.DATABASES) {
            throw new ErrorReply("ERR DB index is out of range");
        }
        return (int) number;
    }

    List<byte[]> wordsFrom(int index) {
        return Arrays.asList(words).subList(index, words.length);
    }

    /** For a command that would otherwise count a word twice, since it does not see its own writes. */
    List<byte[]> distinctFrom(int index, int step) {
        if (index + step >= words.length) {
            return List.of(words[index]);
        }
        return IntStream.iterate(index, at -> at < words.length, at -> at + step)
                .mapToObj(at -> ByteBuffer.wrap(words[at]))
                .distinct()
                .map(ByteBuffer::array)
                .toList();
    }

    void checkPairsFrom(int index) {
        if ((words.length - index) % 2 != 0) {
            throw wrongArity(command);
        }
    }

    /** Comes before each of several reads, since the size of a value is known only once it has been read. */
    void willReadMore() {
        if (tables.bytesRead() > Client.QUICK_BYTES && !mayTakeLong) {
            throw new TooLong();
        }
    }

    /** Comes before reading this many entries, and before any write. */
    void willRead(long entries) {
        if (entries > Client.QUICK_ENTRIES && !mayTakeLong) {
            throw new TooLong();
        }
    }
}
