package dev.basalt.server.command;

import dev.basalt.server.keyspace.Keyspace;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The text of {@code INFO}. */
final class Info {
    private static final List<String> USUAL =
            List.of("Server", "Clients", "Memory", "Persistence", "Stats", "Replication", "Cluster", "Basalt");

    /** Only on request. Counting the keys reads them all, and some clients send {@code INFO} whenever they connect. */
    private static final List<String> FURTHER = List.of("Commandstats", "Keyspace");

    private final Map<String, StringBuilder> sections = new LinkedHashMap<>();

    private Info(Set<String> asked) {
        boolean all = asked.contains("all") || asked.contains("everything");
        for (String title : USUAL) {
            include(title, all || asked.isEmpty() || asked.contains("default"), asked);
        }
        for (String title : FURTHER) {
            include(title, all, asked);
        }
    }

    private void include(String title, boolean anyway, Set<String> asked) {
        if (anyway || asked.contains(title.toLowerCase(Locale.ROOT))) {
            sections.put(title, new StringBuilder("# " + title + "\r\n"));
        }
    }

    static String of(Call call) {
        Info info = new Info(call.wordsFrom(1).stream().map(Call::keyword).collect(Collectors.toSet()));
        Instance instance = call.client.instance;
        info.add("Server", "redis_version", Instance.REDIS_VERSION);
        info.add("Server", "server_name", "basalt");
        info.add("Server", "redis_mode", "standalone");
        info.add("Server", "process_id", ProcessHandle.current().pid());
        info.add("Server", "tcp_port", call.client.identity.local.getPort());
        info.add("Clients", "maxclients", instance.settings.maxConnections());
        info.add("Persistence", "loading", 0);
        info.add("Persistence", "aof_enabled", 1);
        info.add("Replication", "role", "master");
        info.add("Replication", "connected_slaves", 0);
        info.add("Cluster", "cluster_enabled", 0);
        Figure.of(instance, instance.store.stats())
                .forEach(each -> info.add(each.section(), each.field(), each.value()));
        Map<String, Long> calls = instance.commands.calls();
        info.add(
                "Stats",
                "total_commands_processed",
                calls.values().stream().mapToLong(Long::longValue).sum());
        calls.forEach((name, count) -> info.add("Commandstats", "cmdstat_" + name, "calls=" + count));
        for (int database = 0; database < Keyspace.DATABASES && info.sections.containsKey("Keyspace"); database++) {
            ScanCommands.Census census = ScanCommands.count(call.keys.inDatabase(database));
            if (census.keys > 0) {
                info.add(
                        "Keyspace",
                        "db" + database,
                        "keys=" + census.keys + ",expires=" + census.expiring + ",avg_ttl=0");
            }
        }
        return String.join("\r\n", info.sections.values());
    }

    private void add(String title, String field, Object value) {
        StringBuilder section = sections.get(title);
        if (section != null) {
            section.append(field).append(':').append(value).append("\r\n");
        }
    }
}
