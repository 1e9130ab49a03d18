package dev.basalt.bulk;

import dev.basalt.core.io.Directory;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.io.LocalDirectory;
import java.nio.file.Path;

/** What the path of a file outside any store says. */
final class DataFileNames {
    private DataFileNames() {}

    static FileKind kindOf(Path file) {
        String name = file.toString();
        if (name.endsWith(".sst")) {
            return FileKind.SSTABLE;
        } else if (name.endsWith(".stripes")) {
            return FileKind.STRIPES;
        }
        throw new IllegalArgumentException("the name of " + file + " must end with .sst or .stripes");
    }

    static Directory directoryOf(Path file) {
        return new LocalDirectory(file.resolveSibling(""));
    }
}
