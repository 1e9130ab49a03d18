package dev.basalt.soak;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Options;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

class SoakTest {
    private static final int MINUTES = 30;

    @TempDir
    Path directory;

    @Test
    void everythingAtOnceAgreesWithTheModel() throws Exception {
        Options small = Options.defaults().withMemoryBudget(4 << 20).withColdAfter(Duration.ofSeconds(5));
        try (Soak soak = new Soak(directory, new Script(500, 3000), small, Duration.ofMillis(30))) {
            while (soak.rounds.values().stream().anyMatch(count -> count.sum() < 3)) {
                soak.tick();
            }
        }
        assertEquals(List.of(), Basalt.verify(directory.resolve("store")).problems());
    }

    @Test
    @Timeout(value = 3, unit = TimeUnit.HOURS)
    @EnabledIfSystemProperty(named = "soak", matches = "true")
    void overHalfAnHourEveryResourceLevelsOff() throws Exception {
        Map<String, List<Long>> history = new LinkedHashMap<>();
        try (Soak soak = new Soak(directory, new Script(20_000, 150_000), Options.defaults(), Duration.ofSeconds(1))) {
            for (int minute = 1; minute <= MINUTES; minute++) {
                Map<String, Long> peaks = new LinkedHashMap<>();
                for (int second = 0; second < 60; second++) {
                    soak.tick();
                    if (second % 15 == 14) {
                        resources().forEach((name, used) -> peaks.merge(name, used, Math::max));
                    }
                }
                peaks.forEach((name, peak) ->
                        history.computeIfAbsent(name, _ -> new ArrayList<>()).add(peak));
                System.out.printf(
                        "minute %d: %s, %.0f%% cold, %s%n",
                        minute, peaks, 100 * soak.db.stats().coldShare(), soak.rounds);
            }
        }
        assertEquals(List.of(), Basalt.verify(directory.resolve("store")).problems());
        // What grew at a steady rate would be half as large again in the last third as it ever was before.
        history.forEach((name, peaks) -> assertTrue(
                Collections.max(peaks.subList(2 * MINUTES / 3, MINUTES))
                        <= 1.3 * (double) Collections.max(peaks.subList(0, 2 * MINUTES / 3)),
                name + " " + peaks));
    }

    private Map<String, Long> resources() throws IOException {
        ManagementFactory.getMemoryMXBean().gc();
        Map<String, Long> used = new LinkedHashMap<>();
        used.put(
                "live heap MiB",
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20);
        try (Stream<String> status = Files.lines(Path.of("/proc/self/status"));
                Stream<String> maps = Files.lines(Path.of("/proc/self/maps"));
                Stream<Path> handles = Files.list(Path.of("/proc/self/fd"));
                Stream<Path> files = Files.list(directory.resolve("store"))) {
            String resident = status.filter(line -> line.startsWith("RssAnon"))
                    .findFirst()
                    .orElseThrow();
            used.put("memory MiB", Long.parseLong(resident.replaceAll("\\D", "")) >> 10);
            used.put("mappings", maps.count());
            used.put("handles", handles.count());
            used.put("disk MiB", files.mapToLong(file -> file.toFile().length()).sum() >> 20);
        }
        return used;
    }
}
