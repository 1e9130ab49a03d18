package dev.basalt.crash;

import static dev.basalt.crash.Contents.bytes;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.basalt.Basalt;
import dev.basalt.Batch;
import dev.basalt.Loads;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.ColumnType;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Schema;
import dev.basalt.model.TableOptions;
import dev.basalt.store.Ingestion;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A seeded list of atomic steps that covers every kind, with the {@link Contents} that each leaves. */
final class History {
    static final String PLAIN = "plain";
    static final String ZSTD = "zstd";
    static final String TYPED = "typed";
    private static final String PASSING = "passing";
    private static final int KEYS = 60;

    enum Kind {
        OPEN,
        COMMIT,
        SYNC,
        FLUSH,
        COMPACT,
        COOL,
        SCHEMA,
        INGEST,
        TAG,
        RESTORE,
        INDEX,
        CLOSE
    }

    /** Opening and closing have no action: they are for whoever holds the store. */
    record Step(Kind kind, Consumer<Basalt> action, NavigableMap<String, String> after) {}

    private final List<Step> steps = new ArrayList<>();
    private final NavigableMap<String, String> model = new TreeMap<>();
    private final List<String> typedColumns = new ArrayList<>(List.of("key", "value"));
    private final Random random;
    /** The contents and the typed columns at the newest tag. */
    private NavigableMap<String, String> tagged;

    private List<String> taggedColumns;

    History(long seed, int rounds) {
        random = new Random(seed);
        add(Kind.OPEN, null);
        create(PLAIN);
        create(ZSTD);
        add(Kind.SCHEMA, db -> db.configure(ZSTD, new TableOptions(TableOptions.LayoutPolicy.ROWS, true)));
        model.put(TYPED, String.join(",", typedColumns));
        add(
                Kind.SCHEMA,
                db -> db.table(
                        TYPED,
                        Schema.builder()
                                .column("key", ColumnType.TEXT)
                                .column("value", ColumnType.TEXT)
                                .key("key")
                                .build()));
        changeIndex();
        tag();
        for (int round = 0; round < rounds; round++) {
            List<Runnable> events = new ArrayList<>(List.of(
                    () -> add(Kind.SYNC, Basalt::sync),
                    () -> add(Kind.FLUSH, Basalt::flush),
                    () -> add(Kind.COMPACT, Basalt::compact),
                    () -> add(Kind.COOL, Basalt::cool),
                    this::changeColumns,
                    this::createOrDrop,
                    this::ingest,
                    this::ingest,
                    this::tag,
                    this::restore,
                    this::changeIndex,
                    this::reopen));
            Collections.shuffle(events, random);
            for (Runnable event : events) {
                for (int left = 1 + random.nextInt(4); left > 0; left--) {
                    commit();
                }
                event.run();
            }
        }
        add(Kind.CLOSE, null);
    }

    List<Step> steps() {
        return steps;
    }

    /** The contents once so many steps are done. */
    NavigableMap<String, String> after(int stepsDone) {
        return stepsDone == 0 ? new TreeMap<>() : steps.get(stepsDone - 1).after;
    }

    void assertIsPrefix(Map<String, String> found, int leastSteps, int mostSteps) {
        if (IntStream.rangeClosed(leastSteps, mostSteps).mapToObj(this::after).noneMatch(found::equals)) {
            assertEquals(after(leastSteps), found, "not the outcome of " + leastSteps + " to " + mostSteps + " steps");
        }
    }

    private void add(Kind kind, Consumer<Basalt> action) {
        steps.add(new Step(kind, action, new TreeMap<>(model)));
    }

    private void reopen() {
        add(Kind.CLOSE, null);
        add(Kind.OPEN, null);
    }

    private void create(String table) {
        model.put(table, Contents.BYTE_COLUMNS);
        add(Kind.SCHEMA, db -> db.table(table));
    }

    private void createOrDrop() {
        if (model.remove(PASSING) == null) {
            create(PASSING);
        } else {
            Contents.cellsOf(model, PASSING).clear();
            add(Kind.SCHEMA, db -> db.dropTable(PASSING));
        }
    }

    private void changeColumns() {
        boolean drops = typedColumns.remove("note");
        if (drops) {
            model.keySet().removeIf(cell -> cell.endsWith("/note"));
        } else {
            typedColumns.add("note");
        }
        model.put(TYPED, String.join(",", typedColumns));
        add(
                Kind.SCHEMA,
                drops ? db -> db.dropColumn(TYPED, "note") : db -> db.addColumn(TYPED, "note", ColumnType.TEXT));
    }

    private void changeIndex() {
        boolean rebuilds = model.remove(Contents.INDEXES + "by_value") != null;
        if (rebuilds) {
            add(Kind.INDEX, db -> db.dropIndex("by_value"));
        }
        model.put(Contents.INDEXES + "by_value", TYPED);
        add(
                Kind.INDEX,
                rebuilds
                        ? db -> db.createUniqueIndex("by_value", TYPED, List.of("value", "key"))
                        : db -> db.createIndex("by_value", TYPED, List.of("value")));
    }

    /** Makes a tag, and drops the one before it. */
    private void tag() {
        NavigableMap<String, String> tags = model.tailMap(Contents.TAGS, true);
        String earlier = tags.isEmpty() ? null : tags.firstKey();
        tagged = new TreeMap<>(model);
        tagged.keySet().removeAll(tags.keySet());
        taggedColumns = List.copyOf(typedColumns);
        String name = "tag" + steps.size();
        model.put(Contents.TAGS + name, tagged.toString());
        add(Kind.TAG, db -> db.createTag(name));
        if (earlier != null) {
            model.remove(earlier);
            add(Kind.TAG, db -> db.dropTag(earlier.substring(Contents.TAGS.length())));
        }
    }

    private void restore() {
        model.keySet().removeIf(cell -> !cell.startsWith(Contents.TAGS));
        String name = model.firstKey().substring(Contents.TAGS.length());
        model.putAll(tagged);
        typedColumns.clear();
        typedColumns.addAll(taggedColumns);
        add(Kind.RESTORE, db -> db.restoreTag(name));
    }

    /** A file of each layout and a scratch file, into the indexed table or into one that the ingest creates or replaces. */
    private void ingest() {
        boolean typed = steps.stream().filter(step -> step.kind == Kind.INGEST).count() % 2 == 0;
        String table = typed ? TYPED : PASSING;
        List<String> columns = typed ? List.copyOf(typedColumns) : List.of("key", "value");
        if (!typed) {
            Contents.cellsOf(model, table).clear();
            model.put(table, Contents.BYTE_COLUMNS);
        }
        List<List<Object[]>> files = Stream.generate(() -> random.ints(8, 0, KEYS)
                        .mapToObj(number ->
                                put(table, columns, key(number), "loaded " + steps.size() + " " + random.nextInt(3)))
                        .map(row -> typed ? row : new Object[] {bytes((String) row[0]), bytes((String) row[1])})
                        .toList())
                .limit(2)
                .toList();
        add(Kind.INGEST, db -> {
            RowFormat format = typed ? RowFormat.of(db.rows(table).schema()) : RowFormat.RAW;
            try (Ingestion ingestion =
                    new Ingestion(db.engine(), table, format, typed ? Ingestion.Mode.APPEND : Ingestion.Mode.REPLACE)) {
                ingestion.directory().create(ingestion.newScratchName()).close();
                Loads.stage(ingestion, Loads.of(ingestion.format(), files.getFirst()), true);
                Loads.stage(ingestion, Loads.of(ingestion.format(), files.getLast()), false);
                ingestion.commit();
            }
        });
    }

    /** Puts a row in the model, and returns it. */
    private Object[] put(String table, List<String> columns, String key, String value) {
        columns.stream().skip(1).forEach(column -> model.put(table + "/" + key + "/" + column, value));
        return columns.stream()
                .map(column -> column.equals("key") ? key : value)
                .toArray();
    }

    private void commit() {
        List<String> tables =
                model.keySet().stream().filter(name -> !name.contains("/")).toList();
        List<BiConsumer<Basalt, Batch>> writes = Stream.generate(() -> write(tables.get(random.nextInt(tables.size()))))
                .limit(2 + random.nextInt(12))
                .toList();
        add(Kind.COMMIT, db -> {
            Batch batch = new Batch();
            writes.forEach(write -> write.accept(db, batch));
            db.write(batch);
        });
    }

    private BiConsumer<Basalt, Batch> write(String table) {
        int number = random.nextInt(KEYS);
        String key = key(number);
        int choice = random.nextInt(20);
        String end = key(number + (choice == 0 ? 8 : 1));
        model.subMap(table + "/" + key, table + "/" + end).clear();
        if (choice < 2) {
            return table.equals(TYPED)
                    ? (db, batch) -> batch.delete(
                            db.rows(table),
                            KeyRange.between(
                                    db.rows(table).key(key), db.rows(table).key(end)))
                    : (db, batch) -> batch.delete(db.table(table), KeyRange.between(bytes(key), bytes(end)));
        } else if (choice < 4) {
            return table.equals(TYPED)
                    ? (db, batch) -> batch.delete(db.rows(table), key)
                    : (db, batch) -> batch.delete(db.table(table), bytes(key));
        }
        // Now and then a value is larger than a memtable and than a log file.
        String value = steps.size() + "x".repeat(random.nextInt(100) == 0 ? 5000 : random.nextInt(150));
        List<String> columns = table.equals(TYPED) ? typedColumns : List.of("key", "value");
        Object[] row = put(table, columns, key, value);
        return table.equals(TYPED)
                ? (db, batch) ->
                        batch.put(db.rows(table), db.rows(table).schema().row(row))
                : (db, batch) -> batch.put(db.table(table), bytes(key), bytes(value));
    }

    static String key(int number) {
        return "k" + (1000 + number);
    }
}
