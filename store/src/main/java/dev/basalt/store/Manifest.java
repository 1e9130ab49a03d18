package dev.basalt.store;

import dev.basalt.compaction.FileInfo;
import dev.basalt.core.io.ByteReader;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.Directory;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.io.FileOutput;
import dev.basalt.core.io.MappedFile;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.CorruptionException;
import dev.basalt.model.KeyRange;
import dev.basalt.model.TableOptions;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The one file that says what a store is: its tables, their schemas and their runs. It is replaced whole.
 *
 * <pre>
 * body    length:4  crc32c:4  contents      a spare copy, which only repair reads
 * footer  contents
 * </pre>
 *
 * @param firstLog logs below this number have been flushed
 */
record Manifest(long nextFile, int nextTable, long firstLog, List<Table> tables) {
    static final String NAME = "MANIFEST";
    static final String DRAFT = "MANIFEST.new";
    static final Manifest EMPTY = new Manifest(1, 1, 1, List.of());

    /** The runs are newest first, and the last is the base. */
    record Table(TableDefinition definition, List<List<Part>> runs) {}

    /** A {@link Slice} whose file need not be open. */
    record Part(FileInfo file, KeyRange bounds, int entries) {}

    Stream<FileInfo> files() {
        return tables.stream()
                .flatMap(table -> table.runs.stream())
                .flatMap(List::stream)
                .map(Part::file)
                .distinct();
    }

    static Manifest read(Directory directory) {
        try (MappedFile file = MappedFile.open(directory, NAME, FileKind.MANIFEST)) {
            return file.readFooter(Manifest::parse);
        }
    }

    /** The spare copy, read with no regard for the rest of the file. */
    static Manifest readSpare(Directory directory) {
        try (Directory.InputFile file = directory.open(NAME)) {
            byte[] head = new byte[FileKind.HEADER_BYTES + 2 * Integer.BYTES];
            file.read(0, head, 0, head.length);
            ByteReader in = new ByteReader(head, FileKind.HEADER_BYTES, 2 * Integer.BYTES);
            ByteWriter contents = new ByteWriter(0);
            contents.extend(Math.clamp(in.fixedInt(), 0, (int) Math.min(Integer.MAX_VALUE, file.size() - head.length)));
            file.read(head.length, contents.array(), 0, contents.length());
            if (contents.length() == 0 || contents.checksum() != in.fixedInt()) {
                throw new CorruptionException(
                        directory.path().resolve(NAME),
                        FileKind.HEADER_BYTES,
                        "its spare copy does not match its checksum");
            }
            try {
                return parse(new ByteReader(contents.toArray()));
            } catch (RuntimeException e) {
                throw new CorruptionException(
                        directory.path().resolve(NAME), FileKind.HEADER_BYTES, "its spare copy is malformed", e);
            }
        }
    }

    /** Does all but the last step, so a failure here changes nothing and may be tried again. */
    void writeDraft(Directory directory) {
        ByteWriter contents = describe();
        directory.delete(DRAFT);
        try (FileOutput out = new FileOutput(directory, DRAFT, FileKind.MANIFEST)) {
            out.write(new ByteWriter().fixedInt(contents.length()).fixedInt(contents.checksum()));
            out.write(contents);
            out.finish(contents);
        }
        // The names of new data files must be durable before a manifest that lists them can be.
        directory.sync();
    }

    /** After a failure here, either manifest may be the one that the next open finds. */
    static void publishDraft(Directory directory) {
        directory.rename(DRAFT, NAME);
        directory.sync();
    }

    void write(Directory directory) {
        writeDraft(directory);
        publishDraft(directory);
    }

    /** Whether the two say the same. */
    boolean matches(Manifest other) {
        return Arrays.equals(describe().toArray(), other.describe().toArray());
    }

    /** Whether the two have the same tables and schemas, whatever their files. */
    boolean definesSameTablesAs(Manifest other) {
        return withoutFiles().matches(other.withoutFiles());
    }

    private Manifest withoutFiles() {
        return new Manifest(
                1,
                nextTable,
                1,
                tables.stream()
                        .map(table -> new Table(table.definition, List.of()))
                        .toList());
    }

    /** Throws unless the table with this id, to which the log writes, had been created by the time of this manifest. */
    void checkKnows(int tableId, Directory directory) {
        if (tableId >= nextTable) {
            throw outOfDate(directory, "the log, which writes to a table that it lacks");
        }
    }

    static CorruptionException outOfDate(Directory directory, String newer) {
        return new CorruptionException(directory.path().resolve(NAME), 0, "it is older than " + newer);
    }

    private ByteWriter describe() {
        ByteWriter out = new ByteWriter()
                .unsigned(nextFile)
                .unsigned(nextTable)
                .unsigned(firstLog)
                .unsigned(tables.size());
        for (Table table : tables) {
            TableDefinition definition = table.definition;
            out.unsigned(definition.id()).text(definition.name());
            definition.format().describe(out);
            out.text(definition.options().layout().name())
                    .flag(definition.options().compressRows());
            out.unsigned(table.runs.size());
            for (List<Part> run : table.runs) {
                out.unsigned(run.size());
                for (Part part : run) {
                    part.file.describe(out);
                    out.range(part.bounds).unsigned(part.entries);
                }
            }
        }
        return out;
    }

    private static Manifest parse(ByteReader in) {
        Manifest manifest = new Manifest(in.unsigned(), in.unsignedInt(), in.unsigned(), in.list(Manifest::parseTable));
        int lastId = 0;
        Set<String> names = new HashSet<>();
        for (Table table : manifest.tables) {
            require(
                    table.definition.id() > lastId && names.add(table.definition.name()),
                    "tables are distinct and in order");
            lastId = table.definition.id();
        }
        require(lastId < manifest.nextTable && manifest.firstLog > 0, "numbers are in range");
        require(
                manifest.files().allMatch(file -> file.number() >= 0 && file.number() < manifest.nextFile),
                "files are numbered");
        return manifest;
    }

    private static Table parseTable(ByteReader in) {
        TableDefinition definition = new TableDefinition(
                in.unsignedInt(),
                in.text(),
                RowFormat.parse(in),
                new TableOptions(TableOptions.LayoutPolicy.valueOf(in.text()), in.flag()));
        List<List<Part>> runs =
                in.list(run -> run.list(part -> new Part(FileInfo.parse(part), part.range(), part.unsignedInt())));
        require(!runs.isEmpty(), "a table has a base");
        for (List<Part> run : runs) {
            for (int i = 0; i < run.size(); i++) {
                Part part = run.get(i);
                byte[] start = part.bounds.start();
                require(!part.bounds.isEmpty() && part.file.bounds().encloses(part.bounds), "a slice lies in its file");
                require(i == 0 || run.get(i - 1).bounds.endsBy(start, start.length), "a run is in key order");
            }
        }
        return new Table(definition, runs);
    }

    private static void require(boolean holds, String rule) {
        if (!holds) {
            throw new IllegalArgumentException("it breaks the rule that " + rule);
        }
    }
}
