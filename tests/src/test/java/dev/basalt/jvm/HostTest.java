package dev.basalt.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.collect.Sets;
import dev.basalt.Basalt;
import dev.basalt.Batch;
import dev.basalt.Key;
import dev.basalt.RecordTable;
import dev.basalt.Table;
import dev.basalt.model.TableOptions;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.openhft.chronicle.core.shutdown.PriorityHook;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a program sees that has only basalt-store and its libraries on its class path, and gives the JVM no flag. */
class HostTest {
    private static final Pattern STORE_AND_LIBRARIES =
            Pattern.compile("basalt|guava|failureaccess|zstd|jackson-core|chronicle|slf4j-api");

    /** The JDK's own warnings, about Chronicle's Unsafe and zstd's native library. Only a flag turns them off. */
    private static final List<String> UNAVOIDABLE = List.of(
            "WARNING: A terminally deprecated method in sun.misc.Unsafe has been called",
            "WARNING: sun.misc.Unsafe::\\w+ has been called by net.openhft.chronicle.*",
            "WARNING: Please consider reporting this to the maintainers of class net.openhft.chronicle.*",
            "WARNING: sun.misc.Unsafe::\\w+ will be removed in a future release",
            "WARNING: A restricted method in java.lang.System has been called",
            "WARNING: java.lang.System::load\\w* has been called by com.github.luben.zstd.*",
            "WARNING: Use --enable-native-access=ALL-UNNAMED .*",
            "WARNING: Restricted methods will be blocked in a future release .*");

    @TempDir
    Path directory;

    record Order(@Key long id, String city, long cents) {}

    @Test
    void aStoreLeavesItsHostAsItWas() throws Exception {
        Files.writeString(directory.resolve("system.properties"), "planted=true\n");
        assertEquals(List.of("Order[id=42, city=Oslo, cents=1250]", "changed: []"), run(Host.class));
        try (Stream<Path> files = Files.list(directory)) {
            assertEquals(
                    Set.of("system.properties", "shop"),
                    files.map(file -> file.getFileName().toString()).collect(Collectors.toSet()));
        }
    }

    @Test
    void theFirstWriteMayComeFromAShutdownHook() throws Exception {
        assertEquals(List.of(), run(LateWriter.class));
        try (Basalt db = Basalt.open(directory.resolve("shop"))) {
            assertEquals(
                    new Order(1, "Lima", 5), db.table("orders", Order.class).get(1L));
        }
    }

    /** All that the child prints, on either stream, but for what is unavoidable. */
    private List<String> run(Class<?> main) throws IOException, InterruptedException {
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !entry.endsWith(".jar")
                        || STORE_AND_LIBRARIES
                                .matcher(new File(entry).getName())
                                .find())
                .collect(Collectors.joining(File.pathSeparator));
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process child = new ProcessBuilder(java, "-cp", classPath, main.getName())
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        try (BufferedReader output = child.inputReader(UTF_8)) {
            List<String> lines = output.lines()
                    .filter(line -> !line.isEmpty() && UNAVOIDABLE.stream().noneMatch(line::matches))
                    .toList();
            assertEquals(0, child.waitFor(), lines::toString);
            return lines;
        } finally {
            child.destroyForcibly();
        }
    }

    static final class Host {
        public static void main(String[] args) {
            // The JDK sets user.timezone when anything first asks for the zone.
            Objects.requireNonNull(TimeZone.getDefault());
            Set<String> before = state();
            try (Basalt db = Basalt.open(Path.of("shop"))) {
                RecordTable<Order> orders = db.table("orders", Order.class);
                orders.put(new Order(42, "Oslo", 1250));
                System.out.println(orders.get(42L));

                // Enough to load every library: zstd, Guava's Bloom filters, and Jackson for cooling documents.
                Table documents = db.table("documents");
                db.configure("documents", new TableOptions(TableOptions.LayoutPolicy.AUTO, true));
                Batch batch = new Batch();
                for (int i = 0; i < 1000; i++) {
                    batch.put(documents, ("k" + i).getBytes(UTF_8), ("{\"n\": " + i + "}").getBytes(UTF_8));
                }
                db.writeAsync(batch).join();
                db.flush();
                db.cool();
                db.createIndex("by_city", "orders", List.of("city"));
            }
            Set<String> changed = new TreeSet<>(Sets.symmetricDifference(before, state()));
            if (PriorityHook.getRegisteredHook() != null) {
                changed.add("Chronicle's shutdown hook");
            }
            System.out.println("changed: " + changed);
        }

        private static Set<String> state() {
            Set<String> state = new HashSet<>();
            System.getProperties().forEach((name, value) -> state.add(name + "=" + value));
            Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> !runsVirtualThreads(thread))
                    .forEach(thread -> state.add("thread " + thread.getName()));
            return state;
        }

        /** These are the JDK's, shared by the whole JVM. The futures of asynchronous writes complete on them. */
        private static boolean runsVirtualThreads(Thread thread) {
            return thread.getClass().getSimpleName().equals("CarrierThread")
                    || thread.getName().equals("VirtualThread-unblocker");
        }
    }

    static final class LateWriter {
        public static void main(String[] args) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                try (Basalt db = Basalt.open(Path.of("shop"))) {
                    db.table("orders", Order.class).put(new Order(1, "Lima", 5));
                }
            }));
        }
    }
}
