package dev.basalt.server.command;

import static dev.basalt.server.command.Command.Kind.CONNECTION;
import static dev.basalt.server.command.Command.Kind.WRITE;

import dev.basalt.server.command.Command.Kind;
import dev.basalt.server.resp.ClientMemory;
import dev.basalt.server.resp.ErrorReply;
import dev.basalt.server.resp.Request;
import dev.basalt.store.Watches.Watch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A client's watched keys, and the commands that it has queued since {@code MULTI}. */
final class Transaction {
    private static final int BYTES_PER_WATCHED_KEY = 256;

    private record Queued(Command command, Request request) {}

    private final ClientMemory.Share memory;
    private List<Watch> watches = new ArrayList<>();
    private List<Queued> queue = new ArrayList<>();
    private boolean open;
    private boolean doomed;

    Transaction(ClientMemory.Share memory) {
        this.memory = memory;
    }

    static void define(Commands.Group group) {
        group.add(CONNECTION, "multi", "Begins a transaction.", call -> call.client.transaction.multi(call));
        group.add(WRITE, "exec", "Runs a transaction.", call -> call.client.transaction.exec(call));
        group.add(CONNECTION, "discard", "Abandons a transaction.", call -> call.client.transaction.discard(call));
        group.add(
                WRITE,
                "watch key [key ...]",
                "Makes the next transaction fail if a key changes first.",
                call -> call.client.transaction.watch(call));
        group.add(CONNECTION, "unwatch", "Forgets the watched keys.", call -> {
            call.client.transaction.reset();
            call.reply.ok();
        });
    }

    boolean isOpen() {
        return open;
    }

    /** How many commands wait for {@code EXEC}, or -1 outside a transaction. */
    int queued() {
        return open ? queue.size() : -1;
    }

    void enqueue(Command command, Request request) {
        if (command.kind == Kind.SQL || command.kind == Kind.PAST || command.kind == Kind.UPKEEP) {
            throw new ErrorReply("ERR Command not allowed inside a transaction");
        }
        if (!doomed) {
            memory.add(request.bytes());
            queue.add(new Queued(command, request));
        }
    }

    /** Notes that a command was refused before it could run or be queued. Returns the reply to give. */
    ErrorReply refuse(@Nullable Command command, ErrorReply refusal) {
        if (command != null && command.name.equals("exec")) {
            reset();
            return new ErrorReply("EXECABORT Transaction discarded because of: "
                    + refusal.text().replaceFirst("^ERR ", ""));
        }
        doomed = open;
        return refusal;
    }

    void reset() {
        watches.forEach(Watch::close);
        watches = new ArrayList<>();
        queue = new ArrayList<>();
        open = false;
        doomed = false;
        memory.resize(0);
    }

    private void multi(Call call) {
        if (open) {
            throw new ErrorReply("ERR MULTI calls can not be nested");
        }
        open = true;
        call.reply.ok();
    }

    private void discard(Call call) {
        if (!open) {
            throw new ErrorReply("ERR DISCARD without MULTI");
        }
        reset();
        call.reply.ok();
    }

    private void watch(Call call) {
        if (open) {
            throw new ErrorReply("ERR WATCH inside MULTI is not allowed");
        }
        for (byte[] key : call.wordsFrom(1)) {
            memory.add((long) key.length + BYTES_PER_WATCHED_KEY);
            watches.addAll(call.keys.watch(key));
        }
        call.reply.ok();
    }

    private void exec(Call call) {
        if (!open) {
            throw new ErrorReply("ERR EXEC without MULTI");
        }
        try {
            if (doomed) {
                throw new ErrorReply("EXECABORT Transaction discarded because of previous errors.");
            } else if (watches.stream().anyMatch(call.access::hasChanged)) {
                call.reply.nilArray();
            } else {
                runQueue(call, queue);
            }
        } finally {
            call.access.rollBack();
            reset();
        }
    }

    private static void runQueue(Call call, List<Queued> commands) {
        call.access.begin();
        call.reply.array(commands.size());
        for (Queued each : commands) {
            call.client.perform(
                    new Call(call.client, each.command, each.request.words(), call.access, call.tables, true));
        }
        call.access.commit();
    }
}
