package dev.basalt.store;

import dev.basalt.compaction.DataFiles;
import dev.basalt.compaction.FileInfo;
import dev.basalt.core.io.Directory;
import dev.basalt.core.io.FileKind;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The files in a store's directory that no manifest needs: work that a crash cut short, or that was replaced. */
final class Leftovers {
    private static final System.Logger LOG = System.getLogger("dev.basalt");
    private static final Pattern SCRATCH = Pattern.compile("\\d{6,18}\\.scratch");

    private Leftovers() {}

    static String scratchName(long number) {
        return String.format(Locale.ROOT, "%06d.scratch", number);
    }

    /** The number of an SSTable or stripe file, or -1 for any other name. */
    static long numberOf(String name) {
        return Math.max(FileKind.SSTABLE.numberOf(name), FileKind.STRIPES.numberOf(name));
    }

    /** The data files that the manifest does not list, and all scratch files. */
    static List<String> among(List<String> found, Manifest manifest) {
        Set<String> listed = manifest.allFiles().map(FileInfo::name).collect(Collectors.toSet());
        return found.stream()
                .filter(name -> numberOf(name) >= 0
                        ? !listed.contains(name)
                        : SCRATCH.matcher(name).matches())
                .toList();
    }

    /** Deletes a scratch file, or a log, data file or draft of a manifest that is what its name says. */
    static void delete(DataFiles files, String name) {
        FileKind kind = Stream.of(FileKind.LOG, FileKind.SSTABLE, FileKind.STRIPES)
                .filter(candidate -> candidate.numberOf(name) >= 0)
                .findFirst()
                .orElse(FileKind.MANIFEST);
        if (SCRATCH.matcher(name).matches() || isOurs(files.directory(), name, kind)) {
            files.delete(name);
        } else {
            LOG.log(
                    System.Logger.Level.WARNING,
                    "Leaving {0} alone: it is not a file of this store",
                    files.directory().path().resolve(name));
        }
    }

    /** A file that a crash cut short begins with our header, part of it, or zeros. Anything else is not ours to delete. */
    static boolean isOurs(Directory directory, String name, FileKind kind) {
        byte[] header = kind.header();
        byte[] found = FileKind.readHeader(directory, name);
        return IntStream.range(0, found.length).allMatch(i -> found[i] == 0 || found[i] == header[i]);
    }
}
