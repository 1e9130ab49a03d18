package dev.basalt.server.command;

import dev.basalt.Basalt;
import dev.basalt.server.keyspace.OpenTags;
import dev.basalt.server.resp.ClientMemory;
import java.lang.System.Logger;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** What the clients of one server share. */
public final class Instance {
    public static final Logger LOG = System.getLogger("dev.basalt.server");

    /** The version of Redis whose behaviour clients should expect. */
    static final String REDIS_VERSION = "7.2.0";

    public final Basalt store;
    public final Settings settings;
    public final ClientMemory memory;
    public final OpenTags openTags;
    public final LongAdder rejectedConnections = new LongAdder();
    public final LongAdder evictedClients = new LongAdder();
    public final LongAdder writeGroups = new LongAdder();

    final Commands commands = new Commands();
    final Cursors cursors = new Cursors();
    final Map<Long, Client> clients = new ConcurrentSkipListMap<>();
    final AtomicLong lastClientId = new AtomicLong();
    final LongAdder errorReplies = new LongAdder();
    final long startNanos = System.nanoTime();

    public Instance(Basalt store, Settings settings) {
        this.store = store;
        this.settings = settings;
        this.openTags = new OpenTags(store.engine());
        this.memory = new ClientMemory(settings.clientMemoryBytes());
    }
}
