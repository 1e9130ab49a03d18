package dev.basalt.cli;

import static java.util.Objects.requireNonNull;

import dev.basalt.Basalt;
import dev.basalt.sql.Prepared;
import dev.basalt.sql.Session;
import dev.basalt.sql.parse.Lexer;
import dev.basalt.sql.parse.Token;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A store that is opened no further than its statements need, so that queries work beside a live writer. */
final class SqlStore implements AutoCloseable {
    private static final List<List<String>> CREATING_WORDS =
            List.of(List.of("CREATE"), List.of("DROP", "TABLE", "IF", "EXISTS"));

    private final Path directory;
    private final @Nullable String tag;
    private @Nullable Open open;

    private record Open(Basalt db, Session session, boolean writable) {}

    /** With a tag, it shows the store as it was then, and nothing can be written. */
    SqlStore(Path directory, @Nullable String tag) {
        this.tag = tag;
        this.directory = directory;
    }

    Path directory() {
        return directory;
    }

    boolean exists() {
        return open != null || Basalt.exists(directory);
    }

    boolean inTransaction() {
        return open != null && open.session.inTransaction();
    }

    Session toRead() {
        return open != null ? open.session : use(StoreCommand.openToRead(directory, tag), false);
    }

    Prepared prepare(String sql) {
        if (tag == null && !exists() && mayCreate(sql)) {
            // A statement that is refused creates no store.
            try (ScratchDirectory scratch = new ScratchDirectory();
                    Basalt db = scratch.openStore();
                    Session trial = new Session(db)) {
                trial.execute(sql).close();
            }
            return use(Basalt.open(directory), true).prepare(sql);
        }
        Prepared statement = toRead().prepare(sql);
        if (statement.isQuery() || requireNonNull(open).writable) {
            return statement;
        } else if (tag != null) {
            throw new Failure("with --as-of, only queries can run");
        }
        close();
        return use(StoreCommand.openToChange(directory), true).prepare(sql);
    }

    private static boolean mayCreate(String sql) {
        List<Token> tokens = Lexer.tokens(sql);
        return CREATING_WORDS.stream()
                .anyMatch(words -> words.size() < tokens.size()
                        && IntStream.range(0, words.size())
                                .allMatch(i -> tokens.get(i).is(words.get(i))));
    }

    private Session use(Basalt db, boolean writable) {
        open = new Open(db, new Session(db), writable);
        return open.session;
    }

    /** Lets go of a read-only store that no longer shows the latest writes. */
    void catchUp() {
        if (open != null && open.db.isOutdated()) {
            close();
        }
    }

    /** Gives up the writer's lock, unless a transaction needs it. */
    void stopWriting() {
        if (open != null && open.writable && !inTransaction()) {
            close();
        }
    }

    /** Rolls back. The next statement opens the store again. */
    @Override
    public void close() {
        Open closing = open;
        open = null;
        if (closing != null) {
            try (Basalt _ = closing.db) {
                closing.session.close();
            }
        }
    }
}
