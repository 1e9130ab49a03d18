package dev.basalt.spark;

import dev.basalt.Basalt;
import dev.basalt.Options;
import dev.basalt.model.KeyRange;
import dev.basalt.model.NotFoundException;
import dev.basalt.scan.ColumnSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.jspecify.annotations.Nullable;

/** Finds and opens the stores that paths name. */
final class Stores {
    private Stores() {}

    /** A path or a {@code file:} URI. Stores are mapped into memory, which no other kind of URI allows. */
    static Path local(String path) {
        URI uri = new org.apache.hadoop.fs.Path(path).toUri();
        if (uri.getScheme() != null && !uri.getScheme().equals("file")) {
            throw new IllegalArgumentException(path + " is not on a mounted file system, as a Basalt store must be");
        }
        return Path.of(uri.getPath()).toAbsolutePath();
    }

    /** In order of name. Each match of a glob is a store, or a directory of shards. */
    static List<Path> matching(List<String> globs) {
        Set<Path> stores = new TreeSet<>();
        for (String glob : globs) {
            List<Path> matches = directories(local(glob).toString());
            if (matches.isEmpty()) {
                throw new NotFoundException("there is no store at " + glob);
            }
            for (Path match : matches) {
                stores.addAll(Basalt.exists(match) ? List.of(match) : shardsIn(match));
            }
        }
        return List.copyOf(stores);
    }

    private static List<Path> shardsIn(Path directory) {
        try (Stream<Path> entries = Files.list(directory)) {
            List<Path> shards = entries.filter(Stores::isPlainDirectory).toList();
            if (shards.isEmpty() || !shards.stream().allMatch(Basalt::exists)) {
                throw new NotFoundException(directory + " is neither a store nor a directory of stores");
            }
            return shards;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<Path> directories(String glob) {
        try (RawLocalFileSystem files = new RawLocalFileSystem()) {
            files.initialize(URI.create("file:///"), new Configuration(false));
            FileStatus[] found = files.globStatus(new org.apache.hadoop.fs.Path(glob));
            return Stream.ofNullable(found)
                    .flatMap(Stream::of)
                    .map(status -> Path.of(status.getPath().toUri().getPath()))
                    .filter(Stores::isPlainDirectory)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean isPlainDirectory(Path path) {
        return Files.isDirectory(path) && !Scratch.isOne(path);
    }

    static Basalt read(Path store, @Nullable String tag, InstantSource clock) {
        return Basalt.open(
                store, Options.defaults().withReadOnly(true).withAsOf(tag).withClock(clock));
    }

    static ColumnSource table(Basalt db, String name) {
        return db.schema(name).isPresent() ? db.rows(name) : db.table(name);
    }

    static long estimateRows(Basalt db, String name) {
        return db.schema(name).isPresent()
                ? db.rows(name).estimateRows(KeyRange.all())
                : db.table(name).estimateRows(KeyRange.all());
    }
}
