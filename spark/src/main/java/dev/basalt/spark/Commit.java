package dev.basalt.spark;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import dev.basalt.Basalt;
import dev.basalt.core.io.LocalDirectory;
import dev.basalt.model.StorageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.jspecify.annotations.Nullable;

/**
 * The driver's side of a write. Each attempt at a task fills a directory of its own, and only those that Spark names
 * as committed are used. The result appears by one rename, or by one ingest into a store that exists.
 */
final class Commit implements BatchWrite {
    private final BasaltWrite write;
    private final boolean intoExisting;
    private @Nullable Scratch scratch;

    Commit(BasaltWrite write) {
        this.write = write;
        this.intoExisting = write.shards() == 0 && Basalt.exists(write.path());
    }

    @Override
    public DataWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
        try {
            if (intoExisting) {
                // If another process has the store, that should show before the work is done.
                Basalt.open(write.path()).close();
            } else if (Files.exists(write.path())
                    && !MoreFiles.listFiles(write.path()).isEmpty()) {
                throw new StorageException(
                        write.path() + " is not empty: " + (write.shards() == 0 ? "a store" : "shards")
                                + " can only be made in a new directory",
                        null);
            }
            scratch = Scratch.in(intoExisting ? write.path() : parent());
            return new TaskWriter.Factory(write.target(), scratch.path.toString(), write.shards() > 0);
        } catch (IOException e) {
            throw new StorageException("cannot write to " + write.path() + ": " + e, e);
        }
    }

    private Path parent() {
        return requireNonNull(write.path().getParent());
    }

    @Override
    public void commit(WriterCommitMessage[] messages) {
        List<TaskWriter.Written> parts =
                Stream.of(messages).map(TaskWriter.Written.class::cast).toList();
        try (Scratch ending = requireNonNull(scratch)) {
            scratch = null;
            Path result = intoExisting ? write.path() : ending.path.resolve("result");
            if (write.shards() == 0) {
                write.target()
                        .load(
                                result,
                                parts.stream()
                                        .flatMap(part -> part.files().stream())
                                        .toList(),
                                write.replace());
            } else {
                gatherShards(parts, Files.createDirectory(result));
            }
            if (!intoExisting) {
                Files.move(result, write.path(), StandardCopyOption.ATOMIC_MOVE);
                new LocalDirectory(parent()).sync();
            }
        } catch (IOException e) {
            throw new StorageException("cannot commit the write to " + write.path() + ": " + e, e);
        }
    }

    /** With few rows, Spark makes fewer partitions than were asked for. */
    private void gatherShards(List<TaskWriter.Written> parts, Path result) throws IOException {
        for (int shard = 0; shard < write.shards(); shard++) {
            Path store = result.resolve(String.format(Locale.ROOT, "shard-%04d", shard));
            if (shard < parts.size()) {
                Files.move(parts.get(shard).store(), store);
            } else {
                write.target().load(store, List.of(), false);
            }
        }
        new LocalDirectory(result).sync();
    }

    @Override
    public void abort(WriterCommitMessage[] messages) {
        if (scratch != null) {
            scratch.close();
        }
    }
}
