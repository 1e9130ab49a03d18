package dev.basalt.store;

import static java.util.Objects.requireNonNull;

import dev.basalt.compaction.FileInfo;
import dev.basalt.core.io.ByteReader;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.model.KeyRange;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A manifest's contents as bytes. Each file is described once, however many tags hold it. */
final class ManifestCodec {
    private ManifestCodec() {}

    static ByteWriter describe(Manifest manifest) {
        Manifest.Header header = manifest.header();
        ByteWriter out = new ByteWriter()
                .unsigned(manifest.nextFile())
                .unsigned(header.nextTable())
                .unsigned(header.firstLog())
                .unsigned(header.loads())
                .fixedLong(header.store())
                .fixedLong(header.backupOf());
        List<FileInfo> files = manifest.allFiles().toList();
        out.unsigned(files.size());
        files.forEach(file -> file.describe(out));
        out.unsigned(manifest.tags().size());
        for (Manifest.Tag tag : manifest.tags()) {
            out.unsigned(tag.number())
                    .text(tag.name())
                    .fixedLong(tag.createdMillis())
                    .unsigned(tag.nextTable());
            describe(tag.tables(), out);
        }
        describe(manifest.tables(), out);
        return out;
    }

    private static void describe(List<Manifest.Table> tables, ByteWriter out) {
        out.unsigned(tables.size());
        for (Manifest.Table table : tables) {
            table.definition().describe(out);
            out.unsigned(table.runs().size());
            for (List<Manifest.Part> run : table.runs()) {
                out.unsigned(run.size());
                for (Manifest.Part part : run) {
                    boolean narrowed = !part.bounds().equals(part.file().bounds());
                    out.unsigned(part.file().number()).flag(narrowed);
                    if (narrowed) {
                        out.range(part.bounds());
                    }
                    out.unsigned(part.entries());
                }
            }
        }
    }

    static Manifest parse(ByteReader in) {
        long nextFile = in.unsigned();
        Manifest.Header header =
                new Manifest.Header(in.unsignedInt(), in.unsigned(), in.unsigned(), in.fixedLong(), in.fixedLong());
        require(header.firstLog() > 0 && header.loads() >= 0, "numbers are in range");
        Map<Long, FileInfo> files = new HashMap<>();
        for (FileInfo file : in.list(FileInfo::parse)) {
            require(
                    file.number() >= 0 && file.number() < nextFile && files.put(file.number(), file) == null,
                    "files are numbered");
        }
        List<Manifest.Tag> tags = in.list(tag -> parseTag(tag, files));
        require(tags.stream().map(Manifest.Tag::name).distinct().count() == tags.size(), "tags are distinct");
        return new Manifest(nextFile, header, tags, parseTables(in, header.nextTable(), files));
    }

    private static Manifest.Tag parseTag(ByteReader in, Map<Long, FileInfo> files) {
        Manifest.Tag tag = new Manifest.Tag(in.unsigned(), in.text(), in.fixedLong(), in.unsignedInt(), List.of());
        return tag.with(parseTables(in, tag.nextTable(), files));
    }

    private static List<Manifest.Table> parseTables(ByteReader in, int nextTable, Map<Long, FileInfo> files) {
        List<Manifest.Table> tables = in.list(table -> parseTable(table, files));
        int lastId = 0;
        Set<String> names = new HashSet<>();
        Set<String> indexNames = new HashSet<>();
        Map<Integer, TableDefinition> typed = new HashMap<>();
        for (Manifest.Table table : tables) {
            TableDefinition definition = table.definition();
            IndexDefinition index = definition.index();
            require(
                    definition.id() > lastId && (index == null ? names : indexNames).add(definition.name()),
                    "tables are distinct and in order");
            if (index != null) {
                TableDefinition served = typed.get(index.table());
                require(
                        served != null
                                && !definition.isTyped()
                                && index.columns().stream()
                                        .allMatch(id -> served.format().schema().indexOfId(id) >= 0),
                        "an index has columns of a table");
            } else if (definition.isTyped()) {
                typed.put(definition.id(), definition);
            }
            lastId = definition.id();
        }
        require(lastId < nextTable, "numbers are in range");
        return tables;
    }

    private static Manifest.Table parseTable(ByteReader in, Map<Long, FileInfo> files) {
        TableDefinition definition = TableDefinition.parse(in);
        List<List<Manifest.Part>> runs = in.list(run -> run.list(part -> parsePart(part, files)));
        require(!runs.isEmpty(), "a table has a base");
        for (List<Manifest.Part> run : runs) {
            for (int i = 1; i < run.size(); i++) {
                byte[] start = run.get(i).bounds().start();
                require(run.get(i - 1).bounds().endsBy(start, start.length), "a run is in key order");
            }
        }
        return new Manifest.Table(definition, runs);
    }

    private static Manifest.Part parsePart(ByteReader in, Map<Long, FileInfo> files) {
        FileInfo file = requireNonNull(files.get(in.unsigned()), "a slice's file is not listed");
        KeyRange bounds = in.flag() ? in.range() : file.bounds();
        require(!bounds.isEmpty() && file.bounds().encloses(bounds), "a slice lies in its file");
        return new Manifest.Part(file, bounds, in.unsignedInt());
    }

    private static void require(boolean holds, String rule) {
        if (!holds) {
            throw new IllegalArgumentException("it breaks the rule that " + rule);
        }
    }
}
