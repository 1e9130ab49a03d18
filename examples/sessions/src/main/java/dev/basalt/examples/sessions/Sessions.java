package dev.basalt.examples.sessions;

import dev.basalt.Basalt;
import dev.basalt.Index;
import dev.basalt.Key;
import dev.basalt.RecordTable;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;

/** Sessions that end when they lie idle. Nothing here cleans up: Basalt hides what has expired, and frees its space. */
final class Sessions {
    record Session(@Key String token, @Index String user) {}

    private final Basalt db;
    private final RecordTable<Session> sessions;
    private final Duration idleLimit;

    Sessions(Basalt db, Duration idleLimit) {
        this.db = db;
        this.sessions = db.table("sessions", Session.class);
        this.idleLimit = idleLimit;
    }

    /** Returns the new session's token. */
    String logIn(String user) {
        String token = UUID.randomUUID().toString();
        sessions.put(new Session(token, user), idleLimit);
        return token;
    }

    /** Returns the token's user, and starts the idle time again. */
    Optional<String> visit(String token) {
        // Without a transaction, the put could bring back a session that was logged out just after the get.
        return db.transact(tx -> {
            Session session = tx.table(sessions).get(token);
            if (session == null) {
                return Optional.empty();
            }
            tx.table(sessions).put(session, idleLimit);
            return Optional.of(session.user());
        });
    }

    /** Ends all of a user's sessions at once. */
    void logOutEverywhere(String user) {
        db.transact(tx -> {
            RecordTable<Session> table = tx.table(sessions);
            table.index("user").find(user).forEach(session -> table.delete(session.token()));
            return null;
        });
    }
}
