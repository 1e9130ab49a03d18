package dev.basalt.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Table;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** {@code basalt serve} as a process of its own, ended by signals while clients write. */
class ServeTest {
    private static final int CLIENTS = 4;
    private static final int ROUNDS_BEFORE_SIGNAL = 50;

    @TempDir
    Path directory;

    private Process server;

    @AfterEach
    void stop() throws InterruptedException {
        if (server != null) {
            server.destroyForcibly().waitFor();
        }
    }

    /** Returns the port. */
    private int serve(String... options) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow"));
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path")));
        command.addAll(List.of(
                Main.class.getName(), "serve", directory.resolve("store").toString(), "--port", "0"));
        command.addAll(List.of(options));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("BASALT_PASSWORD", "from-variable");
        server = builder.start();
        String line = server.inputReader(UTF_8)
                .lines()
                .filter(each -> each.startsWith("Listening on 127.0.0.1:"))
                .findFirst()
                .orElseThrow();
        return Integer.parseInt(line.substring(line.indexOf(':') + 1));
    }

    /** Returns how many writes of each client were acknowledged. */
    private static List<Integer> writeUntil(Runnable signal, int port, String password) throws Exception {
        CountDownLatch busy = new CountDownLatch(CLIENTS);
        List<Future<Integer>> clients = new ArrayList<>();
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            for (int i = 0; i < CLIENTS; i++) {
                int client = i;
                clients.add(threads.submit(() -> write(client, port, password, busy)));
            }
            busy.await();
            signal.run();
        }
        List<Integer> acknowledged = new ArrayList<>();
        for (Future<Integer> client : clients) {
            acknowledged.add(client.get());
            assertTrue(client.get() >= ROUNDS_BEFORE_SIGNAL);
        }
        return acknowledged;
    }

    /** The pipelines of each client have a length of their own, from one write up. */
    private static int write(int client, int port, String password, CountDownLatch busy) {
        int depth = 1 + 20 * client;
        int acknowledged = 0;
        int round = 0;
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            BufferedReader replies = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
            socket.getOutputStream().write(("AUTH " + password + "\r\n").getBytes(UTF_8));
            assertEquals("+OK", replies.readLine());
            while (true) {
                StringBuilder pipeline = new StringBuilder();
                for (int i = acknowledged; i < acknowledged + depth; i++) {
                    pipeline.append("SET " + client + ":" + i + " value-" + i + "\r\n");
                }
                socket.getOutputStream().write(pipeline.toString().getBytes(UTF_8));
                for (int i = 0; i < depth; i++) {
                    if (!"+OK".equals(replies.readLine())) {
                        return acknowledged;
                    }
                    acknowledged++;
                }
                if (++round == ROUNDS_BEFORE_SIGNAL) {
                    busy.countDown();
                }
            }
        } catch (IOException gone) {
            return acknowledged;
        } finally {
            if (round < ROUNDS_BEFORE_SIGNAL) {
                busy.countDown();
            }
        }
    }

    private void assertKept(List<Integer> acknowledged, boolean andNoOthers) {
        try (Basalt db = Basalt.open(directory.resolve("store"))) {
            Table kv = db.table("kv");
            for (int client = 0; client < CLIENTS; client++) {
                for (int i = 0; i < acknowledged.get(client); i++) {
                    byte[] value = kv.get((client + ":" + i).getBytes(UTF_8));
                    assertNotNull(value, client + ":" + i);
                    assertEquals("value-" + i, new String(value, UTF_8));
                }
                assertTrue(!andNoOthers || kv.get((client + ":" + acknowledged.get(client)).getBytes(UTF_8)) == null);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sync", "buffered"})
    void aKillLosesNoAcknowledgedWrite(String durability) throws Exception {
        int port = serve("--durability", durability);
        List<Integer> acknowledged = writeUntil(server::destroyForcibly, port, "from-variable");
        assertEquals(128 + 9, server.waitFor());
        assertKept(acknowledged, false);
    }

    @Test
    void sigtermAnswersEveryWriteThatItRunsAndClosesCleanly() throws Exception {
        Path password = Files.writeString(directory.resolve("password"), "from-file\n");
        int port = serve("--password-file", password.toString());
        List<Integer> acknowledged = writeUntil(server.toHandle()::destroy, port, "from-file");
        assertEquals(0, server.waitFor());
        assertEquals(List.of(), server.inputReader(UTF_8).lines().toList());
        try (Stream<Path> files = Files.list(directory.resolve("store"))) {
            assertEquals(
                    List.of(),
                    files.filter(file -> file.toString().endsWith(".wal")).toList());
        }
        assertKept(acknowledged, true);
    }

    @Test
    void anEmptyPasswordFileDoesNotOpenTheServer() throws IOException {
        String empty = Files.writeString(directory.resolve("password"), "\n").toString();
        ServeCommand command = CommandLine.populateCommand(new ServeCommand(), "store", "--password-file", empty);
        assertThrows(IllegalArgumentException.class, command::options);
    }
}
