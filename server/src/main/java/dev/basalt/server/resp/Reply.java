package dev.basalt.server.resp;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The replies that one client has not been sent yet, in the protocol version that it chose. Whatever has been written
 * can be taken back, so that a command that fails halfway gives one error and nothing else.
 */
public final class Reply {
    private static final int MAX_BYTES = 512 << 20;
    private static final int MAX_FIRST_BYTES = 64 << 10;

    /** A type, a long and a line end. */
    private static final int HEADER_BYTES = 23;

    private static final byte[] NO_BYTES = {};
    private static final byte[] OK = "+OK\r\n".getBytes(US_ASCII);
    private static final byte[] NULL = "_\r\n".getBytes(US_ASCII);

    private final ClientMemory.Share memory;
    private byte[] bytes = NO_BYTES;
    private int size;
    private int lastSize;
    private int version = 2;

    public Reply(ClientMemory.Share memory) {
        this.memory = memory;
    }

    public int version() {
        return version;
    }

    public void setVersion(int version) {
        this.version = version;
    }

    public int size() {
        return size;
    }

    /** Takes back everything from an earlier {@link #size()} on. */
    public void truncate(int newSize) {
        size = newSize;
        // An error comes next, and must not fail for want of the memory that its cause took.
        if (bytes.length - size > MAX_FIRST_BYTES && size < bytes.length / 4) {
            bytes = Arrays.copyOf(bytes, size);
            memory.resize(size);
        }
    }

    /** Hands over what has been written, and starts afresh. */
    public ByteBuffer drain() {
        ByteBuffer written = ByteBuffer.wrap(bytes, 0, size);
        lastSize = size;
        bytes = NO_BYTES;
        size = 0;
        memory.resize(0);
        return written;
    }

    public void ok() {
        raw(OK, 0, OK.length);
    }

    public void status(String text) {
        line('+', text);
    }

    /** Line ends become spaces, so that text from a client cannot pass for a reply of its own. */
    public void error(String text) {
        line('-', text.replace('\r', ' ').replace('\n', ' '));
    }

    public void integer(long value) {
        header(':', value);
    }

    /** One or zero, in both versions. */
    public void flag(boolean value) {
        integer(value ? 1 : 0);
    }

    public void bool(boolean value) {
        if (version == 2) {
            flag(value);
        } else {
            line('#', value ? "t" : "f");
        }
    }

    /** A floating-point number, given as its digits or as {@code inf}, {@code -inf} or {@code nan}. */
    public void floating(String text) {
        if (version == 2) {
            text(text);
        } else {
            line(',', text);
        }
    }

    public void nil() {
        nil('$');
    }

    public void nilArray() {
        nil('*');
    }

    private void nil(char type) {
        if (version == 2) {
            header(type, -1);
        } else {
            raw(NULL, 0, NULL.length);
        }
    }

    public void bulk(byte @Nullable [] value) {
        if (value == null) {
            nil();
        } else {
            blob('$', value);
        }
    }

    /** One string, of whatever is written to the stream. */
    public void streamed(Consumer<OutputStream> content) {
        int start = size;
        content.accept(new OutputStream() {
            @Override
            public void write(int b) {
                write(new byte[] {(byte) b}, 0, 1);
            }

            @Override
            public void write(byte[] source, int from, int length) {
                raw(source, from, from + length);
            }
        });
        int length = size - start;
        insert(start, () -> header('$', length));
        reserve(2);
        endLine();
    }

    public void text(String value) {
        bulk(value.getBytes(UTF_8));
    }

    public void texts(String... values) {
        for (String value : values) {
            text(value);
        }
    }

    /** Lines that a client should show as they are. */
    public void verbatim(String value) {
        if (version == 2) {
            text(value);
        } else {
            blob('=', ("txt:" + value).getBytes(UTF_8));
        }
    }

    public void array(long count) {
        header('*', count);
    }

    public void set(long count) {
        header(version == 2 ? '*' : '~', count);
    }

    public void map(long pairs) {
        header(version == 2 ? '*' : '%', version == 2 ? 2 * pairs : pairs);
    }

    /** Puts what {@code head} writes at an earlier {@link #size()}, for a length that is known only afterwards. */
    public void insert(int position, Runnable head) {
        int end = size;
        head.run();
        byte[] written = Arrays.copyOfRange(bytes, end, size);
        System.arraycopy(bytes, position, bytes, position + written.length, end - position);
        System.arraycopy(written, 0, bytes, position, written.length);
    }

    /** Bytes that are encoded already. */
    public void raw(byte[] source, int from, int to) {
        reserve(to - from);
        System.arraycopy(source, from, bytes, size, to - from);
        size += to - from;
    }

    private void blob(char type, byte[] value) {
        reserve(value.length + 2L * HEADER_BYTES);
        header(type, value.length);
        raw(value, 0, value.length);
        endLine();
    }

    private void line(char type, String text) {
        byte[] encoded = text.getBytes(UTF_8);
        reserve(encoded.length + 3L);
        bytes[size++] = (byte) type;
        raw(encoded, 0, encoded.length);
        endLine();
    }

    private void header(char type, long value) {
        if (value < 0) {
            line(type, Long.toString(value));
            return;
        }
        reserve(HEADER_BYTES);
        bytes[size++] = (byte) type;
        for (long rest = value; rest > 9; rest /= 10) {
            size++;
        }
        int at = size++;
        long rest = value;
        do {
            bytes[at--] = (byte) ('0' + rest % 10);
            rest /= 10;
        } while (rest > 0);
        endLine();
    }

    private void endLine() {
        bytes[size++] = '\r';
        bytes[size++] = '\n';
    }

    private void reserve(long more) {
        if (size + more > bytes.length) {
            grow(size + more);
        }
    }

    private void grow(long needed) {
        if (needed > MAX_BYTES) {
            throw new ErrorReply("ERR the reply would be larger than 512 MiB");
        }
        // A client's next replies are usually as long as its last.
        int expected = Math.min(lastSize + lastSize / 4 + 2 * HEADER_BYTES, MAX_FIRST_BYTES);
        int capacity = Math.clamp(Math.max(expected, 2L * bytes.length), (int) needed, MAX_BYTES);
        memory.resize(capacity);
        bytes = Arrays.copyOf(bytes, capacity);
    }
}
