package dev.basalt.server.command;

import static dev.basalt.server.command.Command.Kind.SCAN;

import dev.basalt.core.Mutation;
import dev.basalt.model.KeyRange;
import dev.basalt.server.keyspace.Keyspace;
import dev.basalt.server.keyspace.Value.Hash;
import dev.basalt.server.resp.ErrorReply;
import dev.basalt.server.resp.Integers;
import org.jspecify.annotations.Nullable;

/** Walking the keys, or a hash's fields, in order. An instance is one page of {@code SCAN} or {@code HSCAN}. */
final class ScanCommands {
    private static final String INVALID_CURSOR = "ERR invalid cursor";

    private final Call call;
    private final int start;
    private Glob glob = Glob.ALL;
    private long toVisit = 10;
    private @Nullable String type;
    private boolean values = true;
    private long elements;
    private long nextCursor;

    private ScanCommands(Call call) {
        this.call = call;
        this.start = call.reply.size();
    }

    static void define(Commands.Group group) {
        group.add(SCAN, "scan cursor [MATCH pattern] [COUNT count] [TYPE type]", "Gives a page of keys.", call -> {
            ScanCommands page = new ScanCommands(call);
            page.addKeys(page.readOptions(1, false));
            page.finish();
        });
        group.add(SCAN, "keys pattern", "Gives all the keys that match.", call -> {
            ScanCommands all = new ScanCommands(call);
            all.glob = new Glob(call.word(1));
            all.toVisit = Long.MAX_VALUE;
            all.addKeys(all.glob.range());
            call.reply.insert(all.start, () -> call.reply.array(all.elements));
        });
        group.add(SCAN, "dbsize", "Counts the keys.", call -> call.reply.integer(count(call.keys).keys));
        RangeCommand.define(group);
    }

    /** How many keys a database has, and how many of them will expire. */
    static final class Census {
        long keys;
        long expiring;
    }

    static Census count(Keyspace keyspace) {
        Census census = new Census();
        keyspace.walkKeys(KeyRange.all(), (entry, _) -> {
            census.keys++;
            census.expiring += entry.expiresAt() == Mutation.NEVER ? 0 : 1;
            return true;
        });
        return census;
    }

    static void hashScan(Call call) {
        ScanCommands page = new ScanCommands(call);
        // Redis looks at the cursor, then the key, and at the options only if there is a hash.
        page.cursor(2);
        Hash hash = call.keys.hash(call.key());
        if (hash != null) {
            KeyRange range = page.readOptions(2, true);
            call.willRead(Math.min(page.toVisit, hash.size()) * page.glob.cost());
            call.keys.hashes().walk(hash, range, (field, value) -> {
                if (page.toVisit-- == 0) {
                    return page.stopAt(field);
                }
                call.willReadMore();
                if (page.glob.matches(field, field.length)) {
                    page.add(field);
                    if (page.values) {
                        page.add(value.get());
                    }
                }
                return true;
            });
        }
        page.finish();
    }

    private long cursor(int index) {
        return Integers.parse(call.word(index), INVALID_CURSOR);
    }

    /** Returns the range that is left to walk. */
    private KeyRange readOptions(int cursorIndex, boolean ofHash) {
        long cursor = cursor(cursorIndex);
        for (int i = cursorIndex + 1; i < call.size(); i++) {
            String option = call.keyword(i);
            if (option.equals("match")) {
                glob = new Glob(call.word(++i));
            } else if (option.equals("count") && call.integer(++i) > 0) {
                toVisit = call.integer(i);
            } else if (option.equals("type") && !ofHash) {
                type = call.keyword(++i);
            } else if (option.equals("novalues") && ofHash) {
                values = false;
            } else {
                throw ErrorReply.syntax();
            }
        }
        return glob.range().intersect(KeyRange.from(call.client.instance.cursors.resume(cursor)));
    }

    private void addKeys(KeyRange range) {
        call.keys.walkKeys(range, (entry, itsType) -> {
            if (toVisit-- == 0) {
                return stopAt(entry.copyKey());
            }
            if ((type == null || type.equals(itsType)) && glob.matches(entry.key(), entry.keyLength())) {
                add(entry.copyKey());
            }
            return true;
        });
    }

    private void add(byte[] element) {
        call.reply.bulk(element);
        elements++;
    }

    private boolean stopAt(byte[] key) {
        nextCursor = call.client.instance.cursors.save(key);
        return false;
    }

    private void finish() {
        call.reply.insert(start, () -> {
            call.reply.array(2);
            call.reply.bulk(Integers.format(nextCursor));
            call.reply.array(elements);
        });
    }
}
