package dev.basalt.formats.parquet;

import static dev.basalt.formats.binary.BinaryInput.check;

import dev.basalt.formats.binary.BinaryInput;
import dev.basalt.scan.ByteStrings;
import dev.hardwood.internal.metadata.PageHeader;
import dev.hardwood.internal.reader.Dictionary;
import dev.hardwood.internal.reader.Page;
import dev.hardwood.internal.reader.PageDecoder;
import dev.hardwood.internal.thrift.PageHeaderReader;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.schema.ColumnSchema;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The decoded pages of one leaf column, through all row groups.
 *
 * <p>This calls Hardwood's page decoder, beneath its public readers, because those copy every string out of its
 * dictionary, start two threads a column, and take memory for whatever size a damaged header claims.
 */
final class Pages {
    private final MemorySegment file;
    private final Iterator<RowGroup> groups;
    private final ColumnSchema column;
    private final Codecs codecs = new Codecs();
    private final boolean wantsCodes;
    private @Nullable ColumnMetaData chunk;
    private @Nullable Dictionary dictionary;
    private @Nullable ByteStrings entries;
    private long position;
    private long valuesLeft;

    /** With {@code wantsCodes}, a page that uses a dictionary of strings comes as ints, which index {@link #entries()}. */
    Pages(MemorySegment file, List<RowGroup> groups, ColumnSchema column, boolean wantsCodes) {
        this.file = file;
        this.groups = groups.iterator();
        this.column = column;
        this.wantsCodes = wantsCodes;
    }

    /** Sorted and distinct. */
    ByteStrings entries() {
        return Objects.requireNonNull(entries);
    }

    /** A page of at least one entry, or null at the end. */
    @Nullable
    Page next() throws IOException {
        while (valuesLeft > 0 || nextChunk()) {
            ColumnMetaData metadata = Objects.requireNonNull(chunk);
            ByteBuffer rest = file.asSlice(position, Math.min(file.byteSize() - position, Integer.MAX_VALUE - 8))
                    .asByteBuffer();
            BoundedThrift thrift = new BoundedThrift(rest);
            PageHeader header = PageHeaderReader.read(thrift);
            ByteBuffer page = rest.slice(0, thrift.getBytesRead() + header.compressedPageSize());
            ByteBuffer body = page.slice(thrift.getBytesRead(), header.compressedPageSize());
            position += page.remaining();
            check(
                    header.uncompressedPageSize() <= Math.max(metadata.totalUncompressedSize(), BinaryInput.FULL_BYTES),
                    "a page is larger than its column");
            checkSum(header, body);
            int values = switch (header.type()) {
                case DATA_PAGE -> header.dataPageHeader().numValues();
                case DATA_PAGE_V2 -> header.dataPageHeaderV2().numValues();
                case INDEX_PAGE -> 0;
                case DICTIONARY_PAGE -> {
                    readDictionary(metadata, header, body);
                    yield 0;
                }
            };
            check(values >= 0 && values <= valuesLeft, "a page has more values than its column");
            valuesLeft -= values;
            if (values > 0) {
                return new PageDecoder(metadata, column, codecs).decodePage(page, dictionary);
            }
        }
        return null;
    }

    private boolean nextChunk() {
        while (valuesLeft == 0 && groups.hasNext()) {
            RowGroup group = groups.next();
            ColumnChunk next = group.columns().get(column.columnIndex());
            chunk = next.metaData();
            position = next.chunkStartOffset();
            valuesLeft = chunk.numValues();
            dictionary = null;
            check(
                    chunk.type() == column.type()
                            && (column.maxRepetitionLevel() > 0
                                    ? valuesLeft >= group.numRows()
                                    : valuesLeft == group.numRows()),
                    "a column does not match its row group");
        }
        return valuesLeft > 0;
    }

    private static void checkSum(PageHeader header, ByteBuffer body) {
        if (header.crc() != null) {
            CRC32 crc = new CRC32();
            crc.update(body.duplicate());
            check((int) crc.getValue() == header.crc(), "a page does not match its checksum");
        }
    }

    private void readDictionary(ColumnMetaData metadata, PageHeader header, ByteBuffer body) throws IOException {
        int count = header.dictionaryPageHeader().numValues();
        int size = header.uncompressedPageSize();
        check(count <= size, "a dictionary has more entries than bytes");
        byte[] plain = codecs.getDecompressor(metadata.codec()).decompress(body, size);
        dictionary = Dictionary.parse(Arrays.copyOf(plain, size), count, column.type(), column.typeLength());
        if (wantsCodes && dictionary instanceof Dictionary.ByteArrayDictionary strings) {
            dictionary = new Dictionary.IntDictionary(rank(strings.values()));
        }
    }

    /** Sets the entries, and returns each string's place among them. */
    private int[] rank(byte[][] strings) {
        Integer[] order = new Integer[strings.length];
        Arrays.setAll(order, i -> i);
        Arrays.sort(order, (a, b) -> Arrays.compareUnsigned(strings[a], strings[b]));
        ByteStrings sorted = new ByteStrings();
        int[] ranks = new int[strings.length];
        byte[] previous = null;
        for (int index : order) {
            if (!Arrays.equals(strings[index], previous)) {
                previous = strings[index];
                sorted.add(previous, 0, previous.length);
            }
            ranks[index] = sorted.count() - 1;
        }
        entries = sorted;
        return ranks;
    }
}
