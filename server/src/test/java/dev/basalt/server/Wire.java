package dev.basalt.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;

/** A bare client. Each character of its strings is one byte. */
final class Wire implements AutoCloseable {
    final Socket socket;
    private final InputStream in;

    Wire(int port) throws IOException {
        this(new Socket(InetAddress.getLoopbackAddress(), port));
    }

    Wire(Socket socket) throws IOException {
        this.socket = socket;
        socket.setSoTimeout(60_000);
        socket.setTcpNoDelay(true);
        in = new BufferedInputStream(socket.getInputStream(), 16 << 10);
    }

    static String encode(String... words) {
        StringBuilder request = new StringBuilder("*" + words.length + "\r\n");
        for (String word : words) {
            request.append('$')
                    .append(word.length())
                    .append("\r\n")
                    .append(word)
                    .append("\r\n");
        }
        return request.toString();
    }

    void write(String bytes) {
        try {
            socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Resp read() {
        try {
            return Resp.read(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Resp call(String... words) {
        write(encode(words));
        return read();
    }

    /** Sends commands, whose words are set apart by spaces, in one write. */
    void send(String... commands) {
        StringBuilder all = new StringBuilder();
        for (String command : commands) {
            all.append(encode(command.split(" ", -1)));
        }
        write(all.toString());
    }

    /** The next replies, set apart by bars. */
    String read(int count) {
        List<String> replies = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            replies.add(read().toString());
        }
        return String.join(" | ", replies);
    }

    String ask(String... commands) {
        send(commands);
        return read(commands.length);
    }

    void expect(String replies, String... commands) {
        assertEquals(replies, ask(commands), () -> String.join("; ", commands));
    }

    static void assertError(String part, Resp reply) {
        assertTrue(reply.type() == '-' && reply.text().contains(part), reply::toString);
    }

    boolean hasInput() throws IOException {
        return in.available() > 0;
    }

    /** Everything up to the connection's end. */
    String rest() throws IOException {
        StringBuilder rest = new StringBuilder();
        byte[] buffer = new byte[64 << 10];
        try {
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                rest.append(new String(buffer, 0, count, ISO_8859_1));
            }
        } catch (SocketException reset) {
            // As good an end as any.
        }
        return rest.toString();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
