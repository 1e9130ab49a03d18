package dev.basalt.server.command;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a server runs by. Users' options come down to these, and tests shrink the limits to reach them quickly. */
public record Settings(
        InetSocketAddress address,
        @Nullable Password password,
        int maxConnections,
        long clientMemoryBytes,
        Duration authTimeout,
        Duration sqlTimeout,
        int sqlRows,
        Consumer<String> warnings) {}
