package dev.basalt.formats;

import dev.basalt.Basalt;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.StorageException;
import dev.basalt.store.Ingestion;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An import's temporary files. In a store they are deleted when it is next opened, should the process be killed. */
final class Scratch implements AutoCloseable {
    private final @Nullable Supplier<Ingestion> opener;
    private final List<Path> files = new ArrayList<>();
    private @Nullable Ingestion neverCommitted;

    private Scratch(@Nullable Supplier<Ingestion> opener) {
        this.opener = opener;
    }

    static Scratch in(Basalt db, String table) {
        return new Scratch(() -> new Ingestion(db.engine(), table, RowFormat.RAW, Ingestion.Mode.REPLACE));
    }

    static Scratch temporary() {
        return new Scratch(null);
    }

    Path copyOf(InputStream bytes) throws IOException {
        Path file = newFile();
        files.add(file);
        try (OutputStream out = Files.newOutputStream(file)) {
            bytes.transferTo(out);
        }
        return file;
    }

    Path newFile() throws IOException {
        if (opener == null) {
            return Files.createTempFile("basalt", null);
        }
        neverCommitted = neverCommitted == null ? opener.get() : neverCommitted;
        return neverCommitted.directory().path().resolve(neverCommitted.newScratchName());
    }

    @Override
    public void close() {
        try (Ingestion _ = neverCommitted) {
            for (Path file : files) {
                Files.deleteIfExists(file);
            }
        } catch (IOException e) {
            throw new StorageException("cannot delete a scratch file: " + e.getMessage(), e);
        }
    }
}
