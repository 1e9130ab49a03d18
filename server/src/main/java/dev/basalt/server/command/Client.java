package dev.basalt.server.command;

import dev.basalt.model.BasaltException;
import dev.basalt.query.plan.Cancellation;
import dev.basalt.server.command.Command.Kind;
import dev.basalt.server.keyspace.Tables;
import dev.basalt.server.resp.ClientMemory;
import dev.basalt.server.resp.ErrorReply;
import dev.basalt.server.resp.Reply;
import dev.basalt.server.resp.Request;
import dev.basalt.store.DirectAccess;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * One connection's requests, state and replies, with no socket. It passes from lane to lane and belongs to one thread at
 * a time, so its commands run in order and each sees those before it.
 */
public final class Client implements AutoCloseable {
    /** A command that reads more than this leaves the event loop. */
    static final int QUICK_ENTRIES = 512;

    static final int QUICK_BYTES = 4 << 20;

    /** After this much, other clients get a turn. */
    private static final int SLICE_ENTRIES = 8192;

    private static final int SLICE_BYTES = 256 << 10;

    /** The command is null if it is unknown. */
    private record Pending(@Nullable Command command, Request request) {}

    final Instance instance;
    final Reply reply;
    final Transaction transaction;
    final Identity identity;
    int database;
    volatile boolean authenticated;
    boolean quit;
    volatile @Nullable Cancellation runningQuery;

    private final Queue<Pending> requests = new ArrayDeque<>();
    private final ClientMemory.Share writeMemory;
    private long finishedBytes;
    private boolean nextIsLong;

    /** Where each reply starts and ends that stands only if the writer's sync succeeds. */
    private int[] provisional = new int[8];

    private int provisionalLength;

    public Client(Instance instance, ClientMemory.Account memory, InetSocketAddress remote, InetSocketAddress local) {
        this.instance = instance;
        reply = new Reply(memory.newShare());
        transaction = new Transaction(memory.newShare());
        writeMemory = memory.newShare();
        authenticated = instance.settings.password() == null;
        identity = new Identity(instance.lastClientId.incrementAndGet(), remote, local, memory);
        instance.clients.put(identity.id, this);
    }

    public boolean isAuthenticated() {
        return authenticated;
    }

    public boolean hasQuit() {
        return quit;
    }

    public Reply reply() {
        return reply;
    }

    public void enqueue(Request request) {
        requests.add(new Pending(instance.commands.find(request.words()), request));
    }

    /** The size of the requests that have been run since the last call. */
    public long takeFinishedBytes() {
        long bytes = finishedBytes;
        finishedBytes = 0;
        return bytes;
    }

    /** Where the next request must run, or null if there is none. */
    public @Nullable Lane nextLane() {
        Pending next = requests.peek();
        return next == null || quit ? null : laneOf(next.command, next.request);
    }

    private Lane laneOf(@Nullable Command command, Request request) {
        if (command == null || !authenticated || (transaction.isOpen() && !command.steersTransaction)) {
            return Lane.ANY;
        } else if (command.kind == Kind.PAST) {
            return TagCommands.laneOf(request.words());
        }
        boolean isLong = nextIsLong || (command.kind.lane == Lane.ANY && request.words().length > QUICK_ENTRIES);
        return isLong ? Lane.SCAN : command.kind.lane;
    }

    /**
     * Runs requests until one needs another lane, or the client has had its turn. The writer also runs the quick ones
     * that it comes to, so that a pipeline of writes and reads needs one sync.
     *
     * @return the sequence that must be published before the replies are sent
     */
    public long run(Lane here) {
        provisionalLength = 0;
        identity.noteActivity();
        var engine = instance.store.engine();
        try (DirectAccess access = here == Lane.WRITER ? DirectAccess.exclusive(engine) : DirectAccess.shared(engine)) {
            Tables tables = new Tables(access, writeMemory);
            int words = 0;
            while (words < SLICE_ENTRIES
                    && reply.size() < SLICE_BYTES
                    && tables.bytesRead() < SLICE_BYTES
                    && !quit
                    && !requests.isEmpty()) {
                Request request = requests.element().request;
                Command command = requests.element().command;
                Lane lane = laneOf(command, request);
                if (lane != here && !(lane == Lane.ANY && here == Lane.WRITER)) {
                    break;
                }
                nextIsLong = !tryRun(command, request, here, access, tables);
                if (nextIsLong) {
                    break;
                }
                finishedBytes += requests.remove().request.bytes();
                words += request.words().length;
            }
            return access.sequence();
        }
    }

    private boolean tryRun(@Nullable Command found, Request request, Lane here, DirectAccess access, Tables tables) {
        int start = reply.size();
        Command command;
        try {
            command = admit(found, request.words());
            if (transaction.isOpen() && !command.steersTransaction) {
                transaction.enqueue(command, request);
                reply.status("QUEUED");
                return true;
            }
        } catch (ErrorReply refusal) {
            fail(start, transaction.refuse(found, refusal));
            return true;
        }
        try {
            perform(new Call(this, command, request.words(), access, tables, here == Lane.SCAN));
        } catch (Call.TooLong e) {
            reply.truncate(start);
            return false;
        }
        writeMemory.resize(0);
        if (here == Lane.WRITER && (command.kind == Kind.WRITE || command.kind == Kind.READ)) {
            noteProvisional(start);
        }
        return true;
    }

    /** Throws the error for a command that cannot run. */
    Command admit(@Nullable Command command, byte[][] words) {
        if (command == null) {
            throw instance.commands.unknown(words);
        } else if (!command.accepts(words.length)) {
            throw Call.wrongArity(command);
        } else if (!authenticated && command.kind != Kind.GREETING) {
            throw new ErrorReply("NOAUTH Authentication required.");
        }
        return command;
    }

    /** Gives one reply. If that is an error, the command has written nothing. */
    void perform(Call call) {
        int start = reply.size();
        try {
            call.command.action.accept(call);
            call.tables.apply();
        } catch (Call.TooLong e) {
            throw e;
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
            call.tables.discard();
            fail(start, explain(e));
        }
        call.command.calls.increment();
    }

    private void fail(int start, ErrorReply error) {
        reply.truncate(start);
        reply.error(error.text());
        instance.errorReplies.increment();
    }

    private static ErrorReply explain(Throwable failure) {
        return switch (failure) {
            case ErrorReply error -> error;
            case BasaltException e -> new ErrorReply("ERR " + e.getMessage());
            case OutOfMemoryError _ -> new ErrorReply("OOM the server's heap is too small for this command");
            default -> {
                Instance.LOG.log(Level.ERROR, "A command failed", failure);
                yield new ErrorReply("ERR internal error: " + failure);
            }
        };
    }

    private void noteProvisional(int start) {
        if (provisionalLength == provisional.length) {
            provisional = Arrays.copyOf(provisional, 2 * provisionalLength);
        }
        provisional[provisionalLength++] = start;
        provisional[provisionalLength++] = reply.size();
    }

    /** The sync after a run on the writer has failed: each reply that relied on it becomes an error. */
    @SuppressWarnings("ByteBufferBackingArray") // It wraps a whole array.
    public void retract(Throwable failure) {
        ErrorReply error = explain(failure);
        ByteBuffer old = reply.drain();
        int from = 0;
        for (int i = 0; i < provisionalLength; i += 2) {
            reply.raw(old.array(), from, provisional[i]);
            fail(reply.size(), error);
            from = provisional[i + 1];
        }
        reply.raw(old.array(), from, old.limit());
    }

    /** Any thread may call this. */
    public void cancelQuery() {
        Cancellation query = runningQuery;
        if (query != null) {
            query.cancel();
        }
    }

    @Override
    public void close() {
        instance.clients.remove(identity.id);
        transaction.reset();
        requests.clear();
    }
}
