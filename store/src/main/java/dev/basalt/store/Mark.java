package dev.basalt.store;

import dev.basalt.core.io.Directory;
import dev.basalt.model.StorageException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An empty file whose name, such as {@code 000007.flushed}, records how far the store has come.
 *
 * <p>It exposes a manifest that has been put back from an earlier time. Such a manifest is intact, and the files added
 * since would pass for the leftovers of a crash and be deleted. A mark moves only after the manifest is durable, so it
 * may lag but never leads, and needs no sync.
 */
enum Mark {
    /** The logs below its number have been flushed. */
    FLUSHED("flushed", "flush", Manifest.FIRST_LOG),
    /** That many ingests and restores have been committed. */
    LOADED("loaded", "ingest or restore", 0);

    private static final System.Logger LOG = System.getLogger("dev.basalt");

    private final String extension;
    private final Pattern names;
    private final String event;
    /** The number that needs no file. */
    private final long first;

    Mark(String extension, String event, long first) {
        this.extension = extension;
        this.names = Pattern.compile("(\\d{6,18})\\." + extension);
        this.event = event;
        this.first = first;
    }

    long readFrom(List<String> listing) {
        return listing.stream()
                .map(names::matcher)
                .filter(Matcher::matches)
                .mapToLong(name -> Long.parseLong(name.group(1)))
                .max()
                .orElse(first);
    }

    static void check(Directory directory, Manifest manifest) {
        List<String> listing = directory.list();
        FLUSHED.check(directory, listing, manifest.firstLog());
        LOADED.check(directory, listing, manifest.header().loads());
    }

    private void check(Directory directory, List<String> listing, long known) {
        long mark = readFrom(listing);
        if (mark > known) {
            throw Manifest.outOfDate(directory, "the last " + event + ", which " + fileName(mark) + " records");
        }
    }

    void advance(Directory directory, long number) {
        if (number == first) {
            return;
        }
        try {
            long mark = readFrom(directory.list());
            if (mark == first) {
                directory.create(fileName(number)).close();
            } else if (number > mark) {
                directory.rename(fileName(mark), fileName(number));
            }
        } catch (StorageException e) {
            LOG.log(System.Logger.Level.WARNING, "The record of the last " + event + " lags until the next one", e);
        }
    }

    private String fileName(long number) {
        return String.format(Locale.ROOT, "%06d.%s", number, extension);
    }
}
