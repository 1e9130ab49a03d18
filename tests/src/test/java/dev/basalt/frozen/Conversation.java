package dev.basalt.frozen;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.Basalt;
import dev.basalt.server.Server;
import dev.basalt.server.ServerOptions;
import java.io.IOException;
import java.net.Socket;
import java.util.List;

/** Speaks to a server of its own. */
final class Conversation {
    private Conversation() {}

    /** Sends inline commands, and returns the numbers and strings of all their replies, with spaces between. */
    static String with(Basalt db, String... commands) throws IOException {
        try (Server server = Server.start(db, ServerOptions.defaults().withPort(0));
                Socket socket = new Socket(
                        server.address().getAddress(), server.address().getPort())) {
            socket.getOutputStream().write((String.join("\r\n", commands) + "\r\nQUIT\r\n").getBytes(UTF_8));
            List<String> words = new String(socket.getInputStream().readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.matches("[*$]\\d+"))
                    .map(line -> line.replaceFirst("^[+:]", ""))
                    .toList();
            return String.join(" ", words.subList(0, words.size() - 1));
        }
    }
}
