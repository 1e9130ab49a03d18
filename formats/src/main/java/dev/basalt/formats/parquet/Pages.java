package dev.basalt.formats.parquet;

import static dev.basalt.formats.binary.BinaryInput.check;

import dev.basalt.core.row.Values;
import dev.basalt.formats.binary.BinaryInput;
import dev.basalt.scan.ByteStrings;
import dev.hardwood.internal.compression.DecompressorFactory;
import dev.hardwood.internal.metadata.DataPageHeader;
import dev.hardwood.internal.metadata.PageHeader;
import dev.hardwood.internal.reader.Dictionary;
import dev.hardwood.internal.reader.Page;
import dev.hardwood.internal.reader.PageDecoder;
import dev.hardwood.internal.thrift.PageHeaderReader;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.Encoding;
import dev.hardwood.metadata.PhysicalType;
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
    private final boolean isFlat;
    private final boolean wantsCodes;
    private @Nullable ColumnMetaData chunk;
    private @Nullable Dictionary dictionary;
    private @Nullable ByteStrings entries;
    private long @Nullable [] numbers;
    private @Nullable Page decoded;
    private @Nullable CodedPage coded;
    private long position;
    private long valuesLeft;

    /**
     * @param isFlat whether pages may be given as {@link #coded()}
     * @param wantsCodes whether a page that uses a dictionary of strings gives ints, which index {@link #entries()}
     */
    Pages(MemorySegment file, List<RowGroup> groups, ColumnSchema column, boolean isFlat, boolean wantsCodes) {
        this.isFlat = isFlat;
        this.file = file;
        this.groups = groups.iterator();
        this.column = column;
        this.wantsCodes = wantsCodes;
    }

    /** Sorted and distinct. */
    ByteStrings entries() {
        return Objects.requireNonNull(entries);
    }

    /** The page in hand, unless it is {@link #coded()}. */
    Page decoded() {
        return Objects.requireNonNull(decoded);
    }

    @Nullable
    CodedPage coded() {
        return coded;
    }

    /** Moves to the next page, and returns its count of entries; 0 at the end. */
    int next() throws IOException {
        decoded = null;
        coded = null;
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
                if (numbers != null && isCoded(header)) {
                    coded = new CodedPage(
                            decompress(metadata, header, body, Long.BYTES), column.maxDefinitionLevel() > 0, numbers);
                } else {
                    DecompressorFactory source = column.type() == PhysicalType.BYTE_ARRAY
                            ? StringPage.checked(header, body, column, codecs.getDecompressor(metadata.codec()), codecs)
                            : codecs;
                    decoded = new PageDecoder(metadata, column, source).decodePage(page, dictionary);
                }
                return values;
            }
        }
        return 0;
    }

    private boolean isCoded(PageHeader header) {
        DataPageHeader data = header.dataPageHeader();
        return header.type() == PageHeader.PageType.DATA_PAGE
                && (data.encoding() == Encoding.RLE_DICTIONARY || data.encoding() == Encoding.PLAIN_DICTIONARY)
                && (column.maxDefinitionLevel() == 0 || data.definitionLevelEncoding() == Encoding.RLE);
    }

    /** A copy, as the decompressors reuse their buffers. */
    private byte[] decompress(ColumnMetaData metadata, PageHeader header, ByteBuffer body, int padding)
            throws IOException {
        int size = header.uncompressedPageSize();
        byte[] plain = codecs.getDecompressor(metadata.codec()).decompress(body, size);
        check(plain.length >= size, "a page has the wrong size");
        return Arrays.copyOf(plain, size + padding);
    }

    private boolean nextChunk() {
        while (valuesLeft == 0 && groups.hasNext()) {
            RowGroup group = groups.next();
            ColumnChunk next = group.columns().get(column.columnIndex());
            chunk = next.metaData();
            position = next.chunkStartOffset();
            valuesLeft = chunk.numValues();
            dictionary = null;
            numbers = null;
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
        byte[] plain = decompress(metadata, header, body, 0);
        if (column.type() == PhysicalType.BYTE_ARRAY) {
            StringPage.checkLengths(plain, 0, count);
        }
        dictionary = Dictionary.parse(plain, count, column.type(), column.typeLength());
        if (wantsCodes && dictionary instanceof Dictionary.ByteArrayDictionary strings) {
            dictionary = new Dictionary.IntDictionary(rank(strings.values()));
        }
        numbers = isFlat ? numbers(dictionary) : null;
    }

    private static long @Nullable [] numbers(Dictionary dictionary) {
        return switch (dictionary) {
            case Dictionary.LongDictionary longs -> longs.values();
            case Dictionary.IntDictionary ints ->
                Arrays.stream(ints.values()).asLongStream().toArray();
            case Dictionary.DoubleDictionary doubles ->
                Arrays.stream(doubles.values()).mapToLong(Values::sortable).toArray();
            default -> null;
        };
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
