package dev.basalt.server.command;

import dev.basalt.server.resp.ClientMemory;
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
    private final ClientMemory.Account memory;
    private final long startNanos = System.nanoTime();
    private volatile long activeNanos = startNanos;

    Identity(long id, InetSocketAddress remote, InetSocketAddress local, ClientMemory.Account memory) {
        this.memory = memory;
        this.id = id;
        this.remote = remote;
        this.local = local;
    }

    void noteActivity() {
        activeNanos = System.nanoTime();
    }

    /** A line of {@code CLIENT LIST}. Client libraries insist on the fields for what this server does not have. */
    String describe(int database, int protocol, int queued) {
        return "id=" + id + " addr=" + NetUtil.toSocketAddressString(remote) + " laddr="
                + NetUtil.toSocketAddressString(local)
                + " name=" + name + " age=" + secondsSince(startNanos) + " idle=" + secondsSince(activeNanos)
                + " flags=" + (queued < 0 ? "N" : "x")
                + " db=" + database + " sub=0 psub=0 ssub=0 multi=" + queued
                + " qbuf=0 qbuf-free=0 argv-mem=0 obl=0 oll=0 omem=0 tot-mem=" + memory.held()
                + " user=default resp=" + protocol + " lib-name=" + library + " lib-ver=" + libraryVersion + "\n";
    }

    private static long secondsSince(long nanos) {
        return Duration.ofNanos(System.nanoTime() - nanos).toSeconds();
    }
}
