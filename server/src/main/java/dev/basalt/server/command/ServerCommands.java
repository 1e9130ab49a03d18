package dev.basalt.server.command;

import static dev.basalt.server.command.Command.Kind.CONNECTION;
import static dev.basalt.server.command.Command.Kind.SCAN;
import static dev.basalt.server.command.Command.Kind.UPKEEP;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.basalt.Basalt;
import dev.basalt.model.Limits;
import dev.basalt.server.keyspace.Keyspace;
import dev.basalt.store.DirectAccess;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The server's settings and state, and the store's upkeep. */
final class ServerCommands {
    private ServerCommands() {}

    static void define(Commands.Group group) {
        group.add(
                SCAN,
                "info [section ...]",
                "Describes the server and the store.",
                call -> call.reply.verbatim(Info.of(call)));
        group.addContainer("config", "Reads settings.");
        group.add(
                CONNECTION,
                "config|get pattern [pattern ...]",
                "Gives the settings that match.",
                ServerCommands::config);
        group.addContainer("basalt", "Does the store's background work now.");
        group.add(UPKEEP, "basalt|flush", "Writes the memtable out as files.", call -> upkeep(call, Basalt::flush));
        group.add(
                UPKEEP,
                "basalt|compact",
                "Merges each table into one sorted run.",
                call -> upkeep(call, Basalt::compact));
        group.add(UPKEEP, "basalt|cool", "Compacts into column stripes.", call -> upkeep(call, Basalt::cool));
    }

    private static void upkeep(Call call, Consumer<Basalt> work) {
        work.accept(call.client.instance.store);
        call.reply.ok();
    }

    private static void config(Call call) {
        Instance instance = call.client.instance;
        Map<String, Object> settings = new TreeMap<>();
        settings.put("appendonly", "yes");
        settings.put("appendfsync", DirectAccess.syncsEveryWrite(instance.store.engine()) ? "always" : "everysec");
        settings.put("save", "");
        settings.put("bind", instance.settings.address().getAddress().getHostAddress());
        settings.put("port", call.client.identity.local.getPort());
        settings.put("databases", Keyspace.DATABASES);
        settings.put("timeout", 0);
        settings.put("maxclients", instance.settings.maxConnections());
        settings.put("maxmemory", 0);
        settings.put("maxmemory-policy", "noeviction");
        settings.put("maxmemory-clients", instance.settings.clientMemoryBytes());
        settings.put("proto-max-bulk-len", Limits.VALUE_BYTES);
        List<Glob> patterns = call.wordsFrom(2).stream()
                .map(word -> new Glob(Call.keyword(word).getBytes(ISO_8859_1)))
                .toList();
        settings.keySet()
                .removeIf(name ->
                        patterns.stream().noneMatch(glob -> glob.matches(name.getBytes(ISO_8859_1), name.length())));
        call.reply.map(settings.size());
        settings.forEach((name, value) -> call.reply.texts(name, value.toString()));
    }
}
