package dev.basalt.server.command;

import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.time.Duration;

/** Who a client is, as it and others may ask. */
final class Identity {
    final long id;
    final InetSocketAddress local;
    volatile String name = "";
    volatile String library = "";
    volatile String libraryVersion = "";

    private final InetSocketAddress remote;
    private final long startNanos = System.nanoTime();

    Identity(long id, InetSocketAddress remote, InetSocketAddress local) {
        this.id = id;
        this.remote = remote;
        this.local = local;
    }

    /** A line of {@code CLIENT LIST}. */
    String describe(int database, int protocol) {
        return "id=" + id + " addr=" + NetUtil.toSocketAddressString(remote) + " laddr="
                + NetUtil.toSocketAddressString(local) + " name=" + name + " age="
                + Duration.ofNanos(System.nanoTime() - startNanos).toSeconds() + " db=" + database
                + " user=default resp=" + protocol + " lib-name=" + library + " lib-ver=" + libraryVersion + "\n";
    }
}
