package dev.basalt.compaction;

import dev.basalt.core.io.ByteReader;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.FileKind;
import dev.basalt.model.KeyRange;

/**
 * What the manifest knows of a data file.
 *
 * @param serial drawn at random, and kept by its copies in backups, where its number differs
 * @param fingerprint the checksum of its footer, which tells it from any other file put in its place
 * @param bounds holds its entries and its range deletes
 * @param rowBytes the size of its entries in row form, so that plans weigh both layouts alike
 * @param reclaimAt when enough of it will have expired to be worth a rewrite
 */
public record FileInfo(
        long number,
        long serial,
        FileKind kind,
        long diskBytes,
        int fingerprint,
        KeyRange bounds,
        int entries,
        int tombstones,
        long rowBytes,
        int largestValueBytes,
        long reclaimAt) {

    public String name() {
        return kind.fileName(number);
    }

    public boolean isStripes() {
        return kind == FileKind.STRIPES;
    }

    public FileInfo renumbered(long changed) {
        return new FileInfo(
                changed,
                serial,
                kind,
                diskBytes,
                fingerprint,
                bounds,
                entries,
                tombstones,
                rowBytes,
                largestValueBytes,
                reclaimAt);
    }

    public void describe(ByteWriter out) {
        out.unsigned(number)
                .fixedLong(serial)
                .flag(isStripes())
                .unsigned(diskBytes)
                .fixedInt(fingerprint)
                .range(bounds);
        out.unsigned(entries)
                .unsigned(tombstones)
                .unsigned(rowBytes)
                .unsigned(largestValueBytes)
                .fixedLong(reclaimAt);
    }

    public static FileInfo parse(ByteReader in) {
        return new FileInfo(
                in.unsigned(),
                in.fixedLong(),
                in.flag() ? FileKind.STRIPES : FileKind.SSTABLE,
                in.unsigned(),
                in.fixedInt(),
                in.range(),
                in.unsignedInt(),
                in.unsignedInt(),
                in.unsigned(),
                in.unsignedInt(),
                in.fixedLong());
    }
}
