package dev.basalt.server.command;

import dev.basalt.report.StoreStats;
import java.time.Duration;
import java.util.List;

/**
 * One number about the server, as both {@code INFO} and the metrics give it.
 *
 * @param field its name in {@code INFO}, which is Redis's where Redis has it
 * @param metric its name in Prometheus, less the prefix; that of a counter ends in {@code _total}
 */
record Figure(String section, String field, String metric, Number value, String meaning) {
    static List<Figure> of(Instance instance, StoreStats store) {
        Runtime runtime = Runtime.getRuntime();
        long uptime = Duration.ofNanos(System.nanoTime() - instance.startNanos).toSeconds();
        long heap = runtime.totalMemory() - runtime.freeMemory();
        double stalled =
                store.stalls().values().stream().mapToLong(Duration::toMillis).sum() / 1e3;
        StoreStats.Writes writes = store.writes();
        return List.of(
                new Figure("Server", "uptime_in_seconds", "uptime_seconds", uptime, "Time since the start."),
                new Figure("Clients", "connected_clients", "connections", instance.clients.size(), "Open connections."),
                new Figure("Memory", "used_memory", "heap_bytes", heap, "Heap in use."),
                new Figure(
                        "Memory",
                        "mem_clients_normal",
                        "client_memory_bytes",
                        instance.memory.used(),
                        "Requests and replies held."),
                new Figure(
                        "Stats",
                        "total_connections_received",
                        "connections_total",
                        instance.lastClientId.get(),
                        "Connections accepted."),
                new Figure(
                        "Stats",
                        "rejected_connections",
                        "rejected_connections_total",
                        instance.rejectedConnections.sum(),
                        "Connections past the limit."),
                new Figure(
                        "Stats",
                        "evicted_clients",
                        "evicted_clients_total",
                        instance.evictedClients.sum(),
                        "Clients closed for holding too much."),
                new Figure(
                        "Stats",
                        "total_error_replies",
                        "error_replies_total",
                        instance.errorReplies.sum(),
                        "Commands answered with an error."),
                same(
                        "write_groups_total",
                        instance.writeGroups.sum(),
                        "Groups of commands that shared a wait for the log."),
                same("row_file_bytes", store.rowFileBytes(), "Size of the SSTables."),
                same("column_file_bytes", store.columnFileBytes(), "Size of the stripe files."),
                same("cold_ratio", store.coldShare(), "Share of the entries that lie in stripes."),
                same("upper_runs", store.upperRuns(), "Most runs above the base in any table."),
                same("memtable_bytes", store.memory().memtableBytes(), "Size of the memtables."),
                same("cache_bytes", store.memory().cacheBytes(), "Size of the cache."),
                same("user_bytes_total", writes.userBytes(), "Keys and values written."),
                same("log_bytes_total", writes.logBytes(), "Written to the log."),
                same("flush_bytes_total", writes.flushBytes(), "Written by flushes."),
                same("compaction_bytes_total", writes.compactionBytes(), "Written by compaction and cooling."),
                same("stall_seconds_total", stalled, "Time for which writers were slowed."),
                same(
                        "failing",
                        store.failure().isPresent() ? 1 : 0,
                        "1 if writes are refused or background work fails."));
    }

    private static Figure same(String name, Number value, String meaning) {
        return new Figure("Basalt", name, name, value, meaning);
    }
}
