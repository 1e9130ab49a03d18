package dev.basalt.server.resp;

import dev.basalt.model.Limits;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Turns a connection's bytes into requests, however they are cut up. It looks at each byte once, and allocates for the
 * bytes that have come rather than for the lengths that they announce.
 */
@SuppressWarnings("ByteBufferBackingArray") // Its input wraps a whole array.
public final class RequestParser {
    private static final Bounds TRUSTED = new Bounds(1 << 20, Limits.VALUE_BYTES, 64 << 10);
    private static final Bounds STRANGER = new Bounds(10, 16 << 10, 16 << 10);
    private static final long MAX_REQUEST_BYTES = 512 << 20;
    private static final String BAD_COUNT = "ERR Protocol error: invalid multibulk length";
    private static final String BAD_LENGTH = "ERR Protocol error: invalid bulk length";
    private static final int FIRST_WORDS = 32;
    private static final byte[] NO_BYTES = {};
    private static final byte[][] NO_WORDS = {};

    private record Bounds(int words, int wordBytes, int lineBytes) {}

    private final ClientMemory.Share memory;

    /** The start of a line whose end has not come. */
    private byte[] line = NO_BYTES;

    private int lineLength;

    private byte[][] words = NO_WORDS;
    private int wordCount;
    private int wordsRead;
    private long requestBytes;

    private byte[] word = NO_BYTES;

    /** Negative until the word's header has been read. */
    private int wordLength = -1;

    /** Counts the line end after the word too. */
    private int wordBytesRead;

    public RequestParser(ClientMemory.Share memory) {
        this.memory = memory;
    }

    /**
     * Reads from a wrapped array up to the end of the next request, or else all of it and returns null.
     *
     * @throws ErrorReply for input that is malformed or past a limit; the parser is then of no more use
     */
    public @Nullable Request next(ByteBuffer input, boolean authenticated) {
        Bounds bounds = authenticated ? TRUSTED : STRANGER;
        while (input.hasRemaining()) {
            if (wordLength < 0) {
                readLine(input, bounds);
            } else {
                readWord(input);
            }
            if (wordCount > 0 && wordsRead == wordCount) {
                Request request = new Request(words, requestBytes);
                words = NO_WORDS;
                wordCount = 0;
                wordsRead = 0;
                requestBytes = 0;
                memory.resize(0);
                return request;
            }
        }
        memory.resize(heldBytes());
        return null;
    }

    /** Lets go of an unfinished request, once no more input will be parsed. */
    public void abandon() {
        line = NO_BYTES;
        words = NO_WORDS;
        word = NO_BYTES;
        memory.resize(0);
    }

    private long heldBytes() {
        return requestBytes + word.length + line.length;
    }

    private void readLine(ByteBuffer input, Bounds bounds) {
        byte[] bytes = input.array();
        int from = input.position();
        int limit = input.limit();
        int end = from;
        while (end < limit && bytes[end] != '\n') {
            end++;
        }
        input.position(Math.min(end + 1, limit));
        int length = lineLength + end - from;
        if (length > bounds.lineBytes) {
            throw ErrorReply.protocol(wordCount > 0 ? "too big bulk count string" : "too big inline request");
        }
        if (lineLength == 0 && end < limit) {
            takeLine(bytes, from, end, bounds);
            return;
        }
        if (line.length < length) {
            line = Arrays.copyOf(line, Math.max(length, 2 * line.length));
        }
        System.arraycopy(bytes, from, line, lineLength, end - from);
        lineLength = length;
        if (end < limit) {
            takeLine(line, 0, length, bounds);
            line = NO_BYTES;
            lineLength = 0;
        }
    }

    /** {@code end} is where the line feed was. */
    private void takeLine(byte[] bytes, int from, int end, Bounds bounds) {
        int first = from < end ? bytes[from] : '\n';
        if (wordCount > 0) {
            if (first != '$') {
                throw ErrorReply.protocol("expected '$', got '" + (char) (first & 0xFF) + "'");
            }
            startWord(number(bytes, from, end, BAD_LENGTH), bounds);
        } else if (first == '*') {
            startRequest(number(bytes, from, end, BAD_COUNT), bounds);
        } else {
            words = InlineCommand.split(bytes, from, end);
            wordCount = words.length;
            wordsRead = wordCount;
            requestBytes = wordCount == 0 ? 0 : end - from + (wordCount + 1L) * Request.BYTES_PER_WORD;
        }
    }

    private static long number(byte[] bytes, int from, int end, String error) {
        if (bytes[end - 1] != '\r') {
            throw new ErrorReply(error);
        }
        return Integers.parse(bytes, from + 1, end - 1, error);
    }

    private void startRequest(long count, Bounds bounds) {
        if (count > TRUSTED.words) {
            throw new ErrorReply(BAD_COUNT);
        } else if (count > bounds.words) {
            throw ErrorReply.protocol("unauthenticated multibulk length");
        } else if (count > 0) {
            wordCount = (int) count;
            words = new byte[Math.min(wordCount, FIRST_WORDS)][];
            requestBytes = Request.BYTES_PER_WORD;
        }
    }

    private void startWord(long length, Bounds bounds) {
        if (length < 0 || length > TRUSTED.wordBytes) {
            throw new ErrorReply(BAD_LENGTH);
        } else if (length > bounds.wordBytes) {
            throw ErrorReply.protocol("unauthenticated bulk length");
        } else if (requestBytes + length > MAX_REQUEST_BYTES) {
            throw ErrorReply.protocol("a request may take at most 512 MiB");
        }
        wordLength = (int) length;
        wordBytesRead = 0;
    }

    private void readWord(ByteBuffer input) {
        int taken = Math.min(input.remaining(), wordLength - wordBytesRead);
        if (taken > 0) {
            int from = input.position();
            if (wordBytesRead == 0) {
                word = Arrays.copyOfRange(input.array(), from, from + taken);
            } else {
                growWord(wordBytesRead + taken);
                System.arraycopy(input.array(), from, word, wordBytesRead, taken);
            }
            input.position(from + taken);
            wordBytesRead += taken;
        }
        while (input.hasRemaining()) {
            boolean last = wordBytesRead++ > wordLength;
            if (input.get() != (last ? '\n' : '\r')) {
                throw ErrorReply.protocol("invalid CRLF in request");
            }
            if (last) {
                endWord();
                return;
            }
        }
    }

    private void growWord(int needed) {
        if (word.length < needed) {
            // Doubling stops at a quarter of the word, so that the last copy does not need twice its size.
            int capacity = 2 * needed > wordLength / 4 ? wordLength : 2 * needed;
            memory.resize(heldBytes() + capacity);
            word = Arrays.copyOf(word, capacity);
        }
    }

    private void endWord() {
        if (wordsRead == words.length) {
            words = Arrays.copyOf(words, Math.min(wordCount, 2 * wordsRead));
        }
        words[wordsRead++] = word;
        requestBytes += wordLength + Request.BYTES_PER_WORD;
        word = NO_BYTES;
        wordLength = -1;
    }
}
