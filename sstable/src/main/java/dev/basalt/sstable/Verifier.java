package dev.basalt.sstable;

import dev.basalt.core.Keys;
import dev.basalt.core.Lookup;
import dev.basalt.core.io.MappedFile;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads a whole SSTable afresh, and checks that searching it finds what stepping through it does. */
final class Verifier {
    private final MappedFile file;
    private final Index index;
    private final DataBlocks blocks;
    private final KeyFilters filters;
    private final Entry entry = new Entry();
    private byte @Nullable [] previousKey;

    Verifier(MappedFile file, Index freshIndex, DataBlocks blocks) {
        this.file = file;
        this.index = freshIndex;
        this.blocks = blocks;
        this.filters = new KeyFilters(file, freshIndex);
    }

    void verify() {

        for (int number = 0; number < index.blockCount; number++) {
            if (number % Index.BLOCKS_PER_PARTITION == 0) {
                int partition = number / Index.BLOCKS_PER_PARTITION;

                Block.require(
                        Arrays.equals(index.partitionSeparator(partition), index.separator(number)),
                        "the root and a partition disagree on a separator");
            }
            verifyBlock(number);
        }
    }

    private void verifyBlock(int number) {
        Child child = index.block(number);
        long offset = child.extent().offset();
        Block block = blocks.read(number, Access.CHECKED);
        byte[] separator = index.separator(number);
        expect(
                index.blockOf(separator) == number
                        && (previousKey == null || Keys.compare(previousKey, separator) < 0)
                        && Keys.compare(separator, block.key(0)) <= 0,
                offset,
                "the index does not lead to this block");
        for (int i = 0; i < block.count; i++) {
            entry.read(block, i);
            byte[] key = block.key(i);
            expect(previousKey == null || Keys.compare(previousKey, key) < 0, offset, "keys are out of order");
            expect(block.search(key) == i, offset, "a search of this block misses a key");
            expect(
                    filters.mightContain(number / Index.BLOCKS_PER_PARTITION, new Lookup(key)),
                    offset,
                    "the Bloom filter lacks a key");
            if (entry.large != null) {
                blocks.checkLargeValue(entry.large, Access.CHECKED);
            }
            previousKey = key;
        }
    }

    private void expect(boolean condition, long offset, String problem) {
        if (!condition) {
            throw file.damage(offset, problem);
        }
    }
}
