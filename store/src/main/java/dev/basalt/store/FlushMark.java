package dev.basalt.store;

import dev.basalt.core.io.Directory;
import dev.basalt.model.StorageException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An empty file whose name, such as {@code 000007.flushed}, says that the logs below that number have been flushed.
 *
 * <p>It exposes a manifest that has been put back from an earlier time. Such a manifest is intact, and the files flushed
 * since would pass for the leftovers of a crash and be deleted. The mark moves only after the manifest is durable, so it
 * may lag but never leads, and needs no sync.
 */
final class FlushMark {
    private static final System.Logger LOG = System.getLogger("dev.basalt");
    private static final Pattern NAME = Pattern.compile("(\\d{6,18})\\.flushed");

    private FlushMark() {}

    /** The first log that no durable manifest is known to have left behind. */
    static long read(Directory directory) {
        return directory.list().stream()
                .map(NAME::matcher)
                .filter(Matcher::matches)
                .mapToLong(name -> Long.parseLong(name.group(1)))
                .max()
                .orElse(Manifest.EMPTY.firstLog());
    }

    static void check(Directory directory, Manifest manifest) {
        long mark = read(directory);
        if (mark > manifest.firstLog()) {
            throw Manifest.outOfDate(directory, "the last flush, which " + name(mark) + " records");
        }
    }

    static void advance(Directory directory, long firstLog) {
        try {
            long mark = read(directory);
            if (mark == Manifest.EMPTY.firstLog() && firstLog > mark) {
                directory.create(name(firstLog)).close();
            } else if (firstLog > mark) {
                directory.rename(name(mark), name(firstLog));
            }
        } catch (StorageException e) {
            LOG.log(System.Logger.Level.WARNING, "The record of the last flush lags until the next one", e);
        }
    }

    private static String name(long firstLog) {
        return String.format(Locale.ROOT, "%06d.flushed", firstLog);
    }
}
