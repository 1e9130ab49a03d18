package dev.basalt.store;

import static java.util.Objects.requireNonNull;

import dev.basalt.compaction.DataFile;
import dev.basalt.compaction.DataFiles;
import dev.basalt.compaction.FileInfo;
import dev.basalt.model.ConflictException;
import dev.basalt.model.Limits;
import dev.basalt.model.NotFoundException;
import dev.basalt.report.Tag;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A store's tags. Each is a kept list of the tables and files of one moment, so making one copies nothing. */
public final class Tags {
    private final Engine engine;

    Tags(Engine engine) {
        this.engine = engine;
    }

    public Tag create(String name) {
        Limits.checkName(name, "tag");
        AtomicReference<Catalog> tagged = new AtomicReference<>();
        engine.barrier.hold(() -> tagged.set(engine.editor.define(catalog -> {
            if (catalog.tags().stream().anyMatch(tag -> tag.name().equals(name))) {
                throw new ConflictException("there is already a tag " + name);
            }
            Limits.check(catalog.tags().size() + 1L, Limits.TAGS, "tags in a store");
            Manifest.Tag tag = new Manifest.Tag(
                    engine.files.takeNumber(), name, engine.now(), catalog.nextTable(), catalog.storedTables());
            return catalog.withTags(
                    Stream.concat(catalog.tags().stream(), Stream.of(tag)).toList());
        })));
        return describe(requireNonNull(tagged.get())).getLast();
    }

    public List<Tag> list() {
        return describe(engine.catalog());
    }

    private static List<Tag> describe(Catalog catalog) {
        Map<FileInfo, Long> holders = Stream.concat(
                        catalog.files().stream().map(DataFile::info),
                        catalog.tags().stream().flatMap(tag -> Manifest.filesOf(tag.tables())))
                .collect(Collectors.groupingBy(file -> file, Collectors.counting()));
        return catalog.tags().stream()
                .map(tag -> new Tag(
                        tag.name(),
                        Instant.ofEpochMilli(tag.createdMillis()),
                        bytesOf(Manifest.filesOf(tag.tables())),
                        bytesOf(Manifest.filesOf(tag.tables()).filter(file -> holders.getOrDefault(file, 0L) == 1))))
                .toList();
    }

    /** The size of the files that tags hold and no table needs any more. */
    static long heldBytes(Catalog catalog) {
        return bytesOf(catalog.keptFiles().values().stream())
                - bytesOf(catalog.files().stream().map(DataFile::info));
    }

    private static long bytesOf(Stream<FileInfo> files) {
        return files.mapToLong(FileInfo::diskBytes).sum();
    }

    public void drop(String name) {
        engine.editor.define(catalog -> {
            long number = require(catalog.tags(), name).number();
            return catalog.withTags(catalog.tags().stream()
                    .filter(tag -> tag.number() != number)
                    .toList());
        });
    }

    static Manifest.Tag require(List<Manifest.Tag> tags, String name) {
        return tags.stream()
                .filter(tag -> tag.name().equals(name))
                .findFirst()
                .orElseThrow(() -> Catalog.missing(
                        "tag",
                        "tags",
                        name,
                        tags.stream().map(Manifest.Tag::name).toList(),
                        "the store"));
    }

    private static void checkStillIn(List<Manifest.Tag> tags, Manifest.Tag tag) {
        if (tags.stream().noneMatch(other -> other.number() == tag.number())) {
            throw new NotFoundException("tag " + tag.name() + " has been dropped");
        }
    }

    public SnapshotScope read(String name) {
        return new SnapshotScope(pin(require(engine.catalog().tags(), name)), "the snapshot of tag " + name);
    }

    /** The tag's tables, with expiry as it stood when the tag was made. */
    ReadPoint pin(Manifest.Tag tag) {
        // A read-only store has no thread to unmap the files of the tags that it has finished with.
        engine.freeIfUnattended();
        try (ReadPoint live = engine.pin(false)) {
            Map<Long, DataFile> shared = new HashMap<>();
            live.view.catalog.files().forEach(file -> shared.put(file.info().number(), file));
            Map<Long, DataFile> files = open(tag, engine.files, shared, engine.views::release);
            Catalog catalog = Catalog.of(tag, live.view.catalog.header(), files, engine.editor::newHeat);
            return new ReadPoint(engine, View.ofFiles(catalog), 0).at(tag.createdMillis());
        }
    }

    /** The tag's files, with one reference to each. Those that are open already are shared, with what is cached of them. */
    static Map<Long, DataFile> open(
            Manifest.Tag tag, DataFiles store, Map<Long, DataFile> shared, Consumer<DataFile> release) {
        Map<Long, DataFile> files = new HashMap<>();
        try {
            Manifest.filesOf(tag.tables()).forEach(info -> {
                DataFile file = shared.get(info.number());
                files.put(info.number(), file != null && file.refs().tryRetain() ? file : store.open(info));
            });
            return files;
        } catch (RuntimeException e) {
            files.values().forEach(release);
            checkStillIn(Manifest.read(store.directory()).tags(), tag);
            throw e;
        }
    }

    public void restore(String name) {
        engine.health.checkWritable();
        Manifest.Tag tag = require(engine.catalog().tags(), name);
        try (ReadPoint then = pin(tag)) {
            engine.barrier.hold(() -> engine.editor.define(catalog -> {
                checkStillIn(catalog.tags(), tag);
                return restored(catalog, then.view.catalog);
            }));
        }
    }

    /**
     * A table keeps its id only if its schemas are still the tag's. Otherwise it is made anew, so that a batch encoded
     * under a later schema is refused rather than misread, and no column id ever has two meanings.
     */
    private static Catalog restored(Catalog now, Catalog then) {
        int nextTable = now.nextTable();
        long loads = now.header().loads() + 1;
        List<TableState> tables = new ArrayList<>();
        for (String name : then.names()) {
            TableState table = then.require(name);
            TableState present = now.find(name);
            tables.add(
                    present != null && present.definition().hasFormat(table.format())
                            ? new TableState(
                                    table.definition().withId(present.id()), table.tree(), present.heat(), loads)
                            : new TableState(
                                    table.definition().withId(nextTable++), table.tree(), table.heat(), loads));
            int id = tables.getLast().id();
            for (SecondaryIndex index : then.indexesOf(table.id())) {
                IndexDefinition old = index.definition();
                IndexDefinition definition = new IndexDefinition(id, old.columns(), old.unique(), old.stage());
                TableState same = now.indexesOf(id).stream()
                        .filter(other -> other.name().equals(index.name())
                                && other.definition().equals(definition))
                        .map(SecondaryIndex::entries)
                        .findFirst()
                        .orElse(null);
                TableDefinition hidden =
                        TableDefinition.ofIndex(same != null ? same.id() : nextTable++, index.name(), definition);
                tables.add(new TableState(
                        hidden, index.entries().tree(), (same != null ? same : index.entries()).heat(), loads));
            }
        }
        return new Catalog(
                tables, now.header().changed(nextTable - now.nextTable(), 1), now.tags(), now.schemaVersion() + 1);
    }
}
