package dev.basalt.store;

import dev.basalt.compaction.FileInfo;
import dev.basalt.core.io.ByteReader;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.Directory;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.io.FileOutput;
import dev.basalt.core.io.MappedFile;
import dev.basalt.model.CorruptionException;
import dev.basalt.model.KeyRange;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The one file that says what a store is: its tables, their schemas and their runs, now and at each tag. It is replaced
 * whole.
 *
 * <pre>
 * body    length:4  crc32c:4  contents      a spare copy, which only repair reads
 * footer  contents                          see {@link ManifestCodec}
 * </pre>
 */
record Manifest(long nextFile, Header header, List<Tag> tags, List<Table> tables) {
    static final String NAME = "MANIFEST";
    static final String DRAFT = "MANIFEST.new";
    static final long FIRST_LOG = 1;

    /**
     * What holds for the store as a whole.
     *
     * @param firstLog logs below this number have been flushed
     * @param loads how often rows have changed without passing through the log, by an ingest or a restore
     * @param store tells this store from all others; {@link #NONE} in a first backup that is not complete
     * @param backupOf the store of which this is a backup, until something is written to it; otherwise {@link #NONE}
     */
    record Header(int nextTable, long firstLog, long loads, long store, long backupOf) {
        static final long NONE = 0;

        static Header ofNewStore(int nextTable) {
            return new Header(nextTable, FIRST_LOG, 0, newStoreId(), NONE);
        }

        static long newStoreId() {
            return ThreadLocalRandom.current().nextLong() | 1;
        }

        Header withFirstLog(long number) {
            return new Header(nextTable, number, loads, store, backupOf);
        }

        /** After a change by the store's user, which another backup into this directory would destroy. */
        Header changed(int newTables, int newLoads) {
            return new Header(nextTable + newTables, firstLog, loads + newLoads, store, NONE);
        }
    }

    /** The tables of one moment, kept under a name. Its number is never given to another. */
    record Tag(long number, String name, long createdMillis, int nextTable, List<Table> tables) {
        Tag with(List<Table> changed) {
            return new Tag(number, name, createdMillis, nextTable, changed);
        }
    }

    /** The runs are newest first, and the last is the base. */
    record Table(TableDefinition definition, List<List<Part>> runs) {
        Table withFiles(UnaryOperator<FileInfo> change) {
            return new Table(
                    definition,
                    runs.stream()
                            .map(run -> run.stream()
                                    .map(part -> new Part(change.apply(part.file), part.bounds, part.entries))
                                    .toList())
                            .toList());
        }
    }

    /** A {@link Slice} whose file need not be open. */
    record Part(FileInfo file, KeyRange bounds, int entries) {}

    static Manifest empty(Header header) {
        return new Manifest(1, header, List.of(), List.of());
    }

    static Stream<FileInfo> filesOf(List<Table> tables) {
        return tables.stream()
                .flatMap(table -> table.runs.stream())
                .flatMap(List::stream)
                .map(Part::file)
                .distinct();
    }

    /** The files of the tables as they are now. */
    Stream<FileInfo> liveFiles() {
        return filesOf(tables);
    }

    /** Those of the tags too. */
    Stream<FileInfo> allFiles() {
        return filesOf(allTables());
    }

    List<Table> allTables() {
        return Stream.concat(tables.stream(), tags.stream().flatMap(tag -> tag.tables.stream()))
                .toList();
    }

    int nextTable() {
        return header.nextTable;
    }

    long firstLog() {
        return header.firstLog;
    }

    static Manifest read(Directory directory) {
        try (MappedFile file = MappedFile.open(directory, NAME, FileKind.MANIFEST)) {
            return file.readFooter(ManifestCodec::parse);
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
                return ManifestCodec.parse(new ByteReader(contents.toArray()));
            } catch (RuntimeException e) {
                throw new CorruptionException(
                        directory.path().resolve(NAME), FileKind.HEADER_BYTES, "its spare copy is malformed", e);
            }
        }
    }

    /** Does all but the last step, so a failure here changes nothing and may be tried again. */
    void writeDraft(Directory directory) {
        ByteWriter contents = ManifestCodec.describe(this);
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
        return Arrays.equals(
                ManifestCodec.describe(this).toArray(),
                ManifestCodec.describe(other).toArray());
    }

    /** Whether what is logged under this manifest can be replayed on the other's files: no table or load is new. */
    boolean sharesLogWith(Manifest other) {
        return withoutFiles().matches(other.withoutFiles());
    }

    private Manifest withoutFiles() {
        return new Manifest(
                1,
                header.withFirstLog(FIRST_LOG).changed(0, 0),
                List.of(),
                tables.stream()
                        .map(table -> new Table(table.definition, List.of()))
                        .toList());
    }

    /** Throws unless the table with this id, to which the log writes, had been created by the time of this manifest. */
    void checkKnows(int tableId, Directory directory) {
        if (tableId >= nextTable()) {
            throw outOfDate(directory, "the log, which writes to a table that it lacks");
        }
    }

    static CorruptionException outOfDate(Directory directory, String newer) {
        return new CorruptionException(directory.path().resolve(NAME), 0, "it is older than " + newer);
    }
}
