package dev.basalt.spark;

import static java.util.Objects.requireNonNull;

import dev.basalt.bulk.BulkWriter;
import dev.basalt.model.StorageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.jspecify.annotations.Nullable;

/** One attempt at writing one range of keys. */
final class TaskWriter implements DataWriter<InternalRow> {
    /** In row form, as the store's own files are counted. */
    private static final long FILE_BYTES = 64 << 20;

    private final Factory job;
    private final Path directory;
    private final List<Path> files = new ArrayList<>();
    private @Nullable BulkWriter file;
    private @Nullable RowBatch rows;
    private long bytes;

    /** With {@code makesShards}, each task also loads its files into a store, which spares the driver that work. */
    record Factory(Target target, String scratch, boolean makesShards) implements DataWriterFactory {
        @Override
        public DataWriter<InternalRow> createWriter(int partition, long attempt) {
            return new TaskWriter(this, Path.of(scratch, "attempt-" + attempt));
        }
    }

    record Written(String directory, int fileCount) implements WriterCommitMessage {
        List<Path> files() {
            return IntStream.range(0, fileCount)
                    .mapToObj(number -> fileIn(Path.of(directory), number))
                    .toList();
        }

        Path store() {
            return Path.of(directory, "store");
        }
    }

    private TaskWriter(Factory job, Path directory) {
        this.job = job;
        try {
            // Not its parents: an attempt that starts after the job has ended must leave nothing.
            this.directory = Files.createDirectory(directory);
        } catch (IOException e) {
            throw new StorageException("an executor cannot make " + directory + ": is that file system shared?", e);
        }
    }

    private static Path fileIn(Path directory, int number) {
        return directory.resolve(number + ".stripes");
    }

    @Override
    public void write(InternalRow row) {
        if (file == null) {
            files.add(fileIn(directory, files.size()));
            file = job.target.create(files.getLast());
            rows = rows != null ? rows : new RowBatch(file.schema(), job.target.fields());
        }
        RowBatch batch = requireNonNull(rows);
        bytes += batch.add(row);
        if (bytes >= FILE_BYTES) {
            endFile();
        } else if (batch.isFull()) {
            batch.moveTo(file);
        }
    }

    private void endFile() {
        if (file != null) {
            requireNonNull(rows).moveTo(file);
            file.finish();
            file.close();
            file = null;
            bytes = 0;
        }
    }

    @Override
    public WriterCommitMessage commit() throws IOException {
        endFile();
        Written written = new Written(directory.toString(), files.size());
        if (job.makesShards) {
            job.target.load(written.store(), files, false);
            for (Path loaded : files) {
                Files.delete(loaded);
            }
        }
        return written;
    }

    @Override
    public void abort() {
        close();
        Scratch.delete(directory);
    }

    @Override
    public void close() {
        if (file != null) {
            file.close();
        }
    }
}
