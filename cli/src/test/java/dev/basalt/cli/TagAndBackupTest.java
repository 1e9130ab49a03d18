package dev.basalt.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.basalt.Basalt;
import dev.basalt.Index;
import dev.basalt.Key;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TagAndBackupTest {
    @TempDir
    Path root;

    private Path store() {
        Path db = root.resolve("db");
        Run.ok("put", db, "t", "key", "first");
        assertEquals(0, Run.of("tag", db, "create", "before").status());
        Run.ok("put", db, "t", "key", "second");
        return db;
    }

    @Test
    void aTagIsListedReadRestoredAndDropped() {
        Path db = store();
        Run.assertContains(Run.ok("tag", db, "list"), "before  20", "it alone holds");
        Run.assertContains(Run.ok("get", db, "t", "key", "--as-of", "before"), "first");
        Run.of("tag", db, "create", "before").failsSaying("already a tag before");
        Run.of("tag", db, "restore", "befor").failsSaying("no tag befor", "the tags are before");
        Run.of("tag", db, "restore").failsSaying("needs the tag's name");
        Run.assertContains(Run.ok("get", db, "t", "key"), "second");

        assertEquals(0, Run.of("tag", db, "restore", "before").status());
        Run.assertContains(Run.ok("get", db, "t", "key"), "first");
        assertEquals(0, Run.of("tag", db, "drop", "before").status());
        assertEquals("", Run.of("tag", db, "list").out());
    }

    @Test
    void aBackupIsTakenBesideAWriterAndRepeated() {
        Path db = store();
        Path target = root.resolve("backups/db");
        try (Basalt _ = Basalt.open(db)) {
            Run.assertContains(Run.ok("backup", db, target), "2 files", "copied 2");
            Run.assertContains(Run.ok("backup", db, target), "2 files", "copied 0");
        }
        Run.assertContains(Run.ok("get", target, "t", "key"), "second");
        Run.assertContains(Run.ok("get", target, "t", "key", "--as-of", "before"), "first");
        Run.of("backup", target, db).failsSaying("another store");
        Run.of("backup", db, root).failsSaying("neither empty nor");
    }

    @Test
    void neitherCommandCreatesAStore() {
        Path absent = root.resolve("absent");
        Run.of("tag", absent, "create", "name").failsSaying("no store");
        Run.of("backup", absent, root.resolve("target")).failsSaying("no store");
        assertFalse(Files.exists(absent) || Files.exists(root.resolve("target")));
    }

    @Test
    void inspectShowsAnIndexAndItsSize() {
        Path db = root.resolve("db");
        record Person(@Key int id, @Index(unique = true) String name) {}
        try (Basalt store = Basalt.open(db)) {
            store.table("people", Person.class).put(new Person(1, "Ada"));
        }
        Run.assertContains(Run.ok("inspect", db), "Unique index people_name (name): ", "entries: 1");
        Run.assertContains(Run.ok("inspect", db, "--format", "json"), "people_name");
    }
}
