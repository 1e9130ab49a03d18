package dev.basalt.history;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Batch;
import dev.basalt.Key;
import dev.basalt.Options;
import dev.basalt.Snapshot;
import dev.basalt.Table;
import dev.basalt.model.ColumnType;
import dev.basalt.model.ConflictException;
import dev.basalt.model.Filter;
import dev.basalt.model.NotFoundException;
import dev.basalt.model.ReadOnlyException;
import dev.basalt.model.SchemaException;
import dev.basalt.report.StoreStats;
import dev.basalt.report.Tag;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TagTest {
    record Before(@Key int id, int count) {}

    record After(@Key int id, long count) {}

    private final Rig rig = new Rig(64 * Rig.KIB, 64 * Rig.KIB, 0);

    @AfterEach
    void close() {
        rig.close();
    }

    private long dataBytesOnDisk() {
        return rig.directory.list().stream()
                .filter(name -> name.endsWith(".sst") || name.endsWith(".stripes"))
                .mapToLong(name -> rig.directory.contents(name).length)
                .sum();
    }

    @Test
    void aTagCopiesNothingAndDroppingItFreesWhatOnlyItHeld() {
        rig.put(0, 500);
        rig.db.flush();
        long tagged = dataBytesOnDisk();
        assertEquals(new Tag("a", rig.clock.instant(), tagged, 0), rig.db.createTag("a"));
        rig.db.createTag("b");
        assertEquals(tagged, dataBytesOnDisk());

        rig.put(0, 500);
        rig.db.compact();
        rig.reopen();
        assertEquals(new StoreStats.Tags(2, tagged), rig.db.stats().tags());
        rig.db.dropTag("a");
        assertEquals(tagged, rig.db.tags().getFirst().ownBytes());
        assertEquals(rig.diskBytes() + tagged, dataBytesOnDisk());
        try (Snapshot open = rig.db.asOf("b")) {
            rig.db.dropTag("b");
            assertEquals(rig.diskBytes(), dataBytesOnDisk());
            assertEquals(500, Rig.count(open.table("t"), Filter.all()));
        }
    }

    @Test
    void expiryStandsStillInATagAndGoesOnAfterARestore() {
        rig.table.put(Rig.key(1), rig.value(), Duration.ofSeconds(1));
        rig.db.createTag("then");
        rig.idle(4);
        rig.db.compact();
        try (Snapshot then = rig.db.asOf("then")) {
            assertNotNull(then.table("t").get(Rig.key(1)));
        }
        rig.db.restoreTag("then");
        assertNull(rig.table.get(Rig.key(1)));
    }

    @Test
    void aBatchMadeForALaterSchemaIsRefusedAfterARestore() {
        rig.db.table("counts", Before.class).put(new Before(1, 1));
        rig.db.createTag("narrow");
        rig.db.widenColumn("counts", "count", ColumnType.LONG);
        Batch late = new Batch().put(rig.db.table("counts", After.class), new After(1, Long.MAX_VALUE));
        long version = rig.db.schemaVersion();
        rig.db.restoreTag("narrow");
        assertThrows(NotFoundException.class, () -> rig.db.write(late));
        assertEquals(new Before(1, 1), rig.db.table("counts", Before.class).get(1));
        assertTrue(rig.db.schemaVersion() > version);
    }

    @Test
    void readingTagsAgainAndAgainLeavesNoMappingsBehind() {
        rig.put(0, 10);
        rig.db.createTag("a");
        rig.put(0, 10);
        rig.db.compact();
        rig.db.asOf("a").close();
        int open = rig.directory.openCount();
        for (int i = 0; i < 20; i++) {
            rig.db.asOf("a").close();
        }
        assertEquals(open, rig.directory.openCount());
    }

    @Test
    void namesAreChecked() {
        rig.db.createTag("a");
        assertThrows(ConflictException.class, () -> rig.db.createTag("a"));
        assertThrows(SchemaException.class, () -> rig.db.createTag(""));
        for (Consumer<String> call : List.<Consumer<String>>of(rig.db::asOf, rig.db::dropTag, rig.db::restoreTag)) {
            assertEquals(
                    "there is no tag b; the tags are a",
                    assertThrows(NotFoundException.class, () -> call.accept("b"))
                            .getMessage());
        }
    }

    @Test
    void aReaderBesideTheWriterSeesATagUntilItIsDropped(@TempDir Path directory) {
        try (Basalt db = Basalt.open(directory)) {
            Table table = db.table("t");
            table.put(Rig.key(1), new byte[] {1});
            db.createTag("one");
            table.put(Rig.key(1), new byte[] {2});
            db.compact();
            try (Basalt then = Basalt.open(directory, Options.defaults().withAsOf("one"));
                    Basalt now = Basalt.open(directory, Options.defaults().withReadOnly(true))) {
                assertThrows(ReadOnlyException.class, () -> then.table("t").delete(Rig.key(1)));
                assertThrows(ReadOnlyException.class, () -> now.restoreTag("one"));
                try (Snapshot snapshot = now.asOf("one")) {
                    assertArrayEquals(new byte[] {1}, snapshot.table("t").get(Rig.key(1)));
                }
                db.dropTag("one");
                assertArrayEquals(new byte[] {1}, then.table("t").get(Rig.key(1)));
                assertThrows(NotFoundException.class, () -> now.asOf("one"));
            }
        }
    }
}
