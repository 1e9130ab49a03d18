package dev.basalt.jvm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Options;
import dev.basalt.model.StorageException;
import dev.basalt.model.StoreLockedException;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LockTest {
    @TempDir
    Path directory;

    @Test
    void aRefusedOpenInThisJvmDoesNotLetAnotherProcessIn() throws Exception {
        Path store = directory.resolve("store");
        try (Basalt db = Basalt.open(store)) {
            Numbered.put(db, db.table("t"), 0, 10);

            assertThrows(StoreLockedException.class, () -> Basalt.open(store));
            assertEquals("locked", openInChild(directory, store), "after the same path");

            Path link = Files.createSymbolicLink(directory.resolve("link"), store);
            assertThrows(StoreLockedException.class, () -> Basalt.open(link));
            assertEquals("locked", openInChild(directory, store), "after a symbolic link");

            Class<?> refusal = openInAnotherClassLoader(store).getClass();
            assertEquals(StoreLockedException.class.getName(), refusal.getName());
            assertNotEquals(StoreLockedException.class, refusal);
            assertEquals("locked", openInChild(directory, store), "after a second class loader");

            try (Basalt reader = Basalt.open(store, Options.defaults().withReadOnly(true))) {
                assertTrue(Numbered.isHeldBy(reader.table("t"), 10));
            }
            assertTrue(Basalt.verify(store).isSound());
            db.compact();
            assertEquals("locked", openInChild(directory, store), "after reading the live store from outside");

            db.backup(directory.resolve("backup"));
            db.checkpoint(directory.resolve("checkpoint"));
            assertThrows(StorageException.class, () -> db.backup(link));
            assertEquals("locked", openInChild(directory, store), "after a backup");
        }
        assertEquals("opened", openInChild(directory, store));
    }

    private static Throwable openInAnotherClassLoader(Path store) throws IOException {
        List<URL> classPath = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            classPath.add(Path.of(entry).toUri().toURL());
        }
        try (URLClassLoader loader =
                new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            return assertThrows(
                            InvocationTargetException.class,
                            () -> loader.loadClass(Basalt.class.getName())
                                    .getMethod("open", Path.class)
                                    .invoke(null, store))
                    .getCause();
        }
    }

    static String openInChild(Path directory, Path store) throws IOException, InterruptedException {
        return ChildJvm.answer(directory, Opener.class, List.of("-XX:TieredStopAtLevel=1"), store.toString());
    }

    static final class Opener {
        private Opener() {}

        static void main(String[] args) {
            try {
                Basalt.open(Path.of(args[0])).close();
                System.out.println("opened");
            } catch (StoreLockedException refused) {
                System.out.println("locked");
            }
        }
    }
}
