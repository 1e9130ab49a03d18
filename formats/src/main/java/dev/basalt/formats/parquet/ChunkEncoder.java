package dev.basalt.formats.parquet;

import com.github.luben.zstd.ZstdCompressCtx;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.row.Values;
import dev.basalt.formats.binary.FileTypes;
import dev.basalt.model.ColumnType;
import dev.basalt.scan.ByteStrings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForInteger;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForLong;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/** Turns the values of a column chunk into its pages: a dictionary where that pays, and one page of data. */
final class ChunkEncoder implements AutoCloseable {
    private static final int ZSTD_LEVEL = 1;
    private static final int MIN_MEAN_USES = 3;
    private static final int MAX_BOUND_BYTES = 256;
    private static final int SLAB_BYTES = 1 << 10;
    private static final int PAGE_BYTES = 1 << 20;

    private final Codes codes = new Codes();
    private final ByteWriter page = new ByteWriter();
    private final ZstdCompressCtx zstd = new ZstdCompressCtx().setLevel(ZSTD_LEVEL);
    private byte[] packed = {};

    /** The offsets in the metadata count from the start of the pages. */
    record Encoded(ByteArrayOutputStream pages, ColumnMetaData metadata) {}

    Encoded encode(ChunkValues chunk, String name) throws IOException {
        ColumnType type = chunk.field.type();
        Statistics statistics = new Statistics().setNull_count((long) chunk.rows - chunk.count);
        ColumnMetaData metadata = new ColumnMetaData(
                        WrittenTypes.physical(type),
                        new ArrayList<>(List.of(Encoding.RLE)),
                        List.of(name),
                        CompressionCodec.ZSTD,
                        chunk.rows,
                        0,
                        0,
                        0)
                .setStatistics(statistics);
        Encoded out = new Encoded(new ByteArrayOutputStream(), metadata);
        Encoding encoding = chunk.count == 0
                ? Encoding.PLAIN
                : type.isStoredAsLong() ? surveyLongs(chunk, statistics) : surveyStrings(chunk, statistics);
        if (encoding == Encoding.RLE_DICTIONARY) {
            WrittenTypes.plain(type, codes.entries(), codes.size(), chunk.strings, page);
            endPage(
                    new PageHeader(PageType.DICTIONARY_PAGE, 0, 0)
                            .setDictionary_page_header(new DictionaryPageHeader(codes.size(), Encoding.PLAIN)),
                    out);
            metadata.setDictionary_page_offset(0).addToEncodings(Encoding.PLAIN);
        }
        metadata.setData_page_offset(out.pages.size()).addToEncodings(encoding);
        writeLevels(chunk);
        switch (encoding) {
            case RLE_DICTIONARY -> writeCodes(chunk.count);
            case DELTA_BINARY_PACKED -> writeDeltas(chunk);
            default -> WrittenTypes.plain(type, chunk.values, chunk.count, chunk.strings, page);
        }
        endPage(
                new PageHeader(PageType.DATA_PAGE, 0, 0)
                        .setData_page_header(new DataPageHeader(chunk.rows, encoding, Encoding.RLE, Encoding.RLE)),
                out);
        metadata.setTotal_compressed_size(out.pages.size());
        return out;
    }

    /** Sets the bounds and chooses the encoding. */
    private Encoding surveyLongs(ChunkValues chunk, Statistics statistics) {
        long[] values = chunk.values;
        long min = values[0];
        long max = values[0];
        boolean rises = true;
        for (int i = 1; i < chunk.count; i++) {
            rises &= values[i] >= max;
            min = Math.min(min, values[i]);
            max = Math.max(max, values[i]);
        }
        ColumnType type = chunk.field.type();
        if (type.kind() == ColumnType.Kind.DATE) {
            FileTypes.days(min, chunk.field);
            FileTypes.days(max, chunk.field);
        }
        if (!type.isFloating()) {
            setBounds(chunk, min, max, statistics);
        } else if (!Double.isNaN(Values.fromSortable(max))) {
            // Readers disagree on where NaN sorts, and the format asks that a bound of zero cover both zeros.
            setBounds(chunk, min == 0 ? Values.sortable(-0.0) : min, Values.withOneZero(max), statistics);
        }
        if (type.kind() == ColumnType.Kind.BOOLEAN) {
            return Encoding.PLAIN;
        }
        if (codes.ofLongs(values, chunk.count, min, max, chunk.count / MIN_MEAN_USES)) {
            return Encoding.RLE_DICTIONARY;
        }
        // Not every reader takes differences that overflow.
        boolean isNarrow = Long.compareUnsigned(
                        max - min,
                        WrittenTypes.physical(type) == Type.INT32 ? Integer.MAX_VALUE : Long.MAX_VALUE >> Byte.SIZE)
                < 0;
        return rises && isNarrow && !type.isFloating() ? Encoding.DELTA_BINARY_PACKED : Encoding.PLAIN;
    }

    /** Stored strings sort as their values do, so the bounds of decimals are those of signed numbers. */
    private Encoding surveyStrings(ChunkValues chunk, Statistics statistics) {
        ByteStrings strings = chunk.strings;
        boolean isCoded = codes.ofStrings(strings, chunk.count / MIN_MEAN_USES);
        long[] candidates = isCoded ? codes.entries() : chunk.values;
        int min = (int) candidates[0];
        int max = min;
        for (int i = 1; i < (isCoded ? codes.size() : chunk.count); i++) {
            int index = (int) candidates[i];
            min = Codes.compare(strings, index, min) < 0 ? index : min;
            max = Codes.compare(strings, index, max) > 0 ? index : max;
        }
        // Decimals that are written as text sort differently there.
        if (Math.max(strings.length(min), strings.length(max)) <= MAX_BOUND_BYTES
                && !chunk.field.type().equals(ColumnType.DECIMAL)) {
            setBounds(chunk, min, max, statistics);
        }
        if (isCoded) {
            codes.spread(chunk.values, chunk.count);
        }
        return isCoded ? Encoding.RLE_DICTIONARY : Encoding.PLAIN;
    }

    private static void setBounds(ChunkValues chunk, long min, long max, Statistics statistics) {
        statistics.setMin_value(bound(chunk, min)).setMax_value(bound(chunk, max));
    }

    private static byte[] bound(ChunkValues chunk, long value) {
        ByteWriter out = new ByteWriter();
        WrittenTypes.plain(chunk.field.type(), new long[] {value}, 1, chunk.strings, out);
        int lengthBytes = WrittenTypes.physical(chunk.field.type()) == Type.BYTE_ARRAY ? Integer.BYTES : 0;
        return Arrays.copyOfRange(out.array(), lengthBytes, out.length());
    }

    /** A level is one bit, so they are either one run or a bitmap. */
    private void writeLevels(ChunkValues chunk) {
        ByteWriter levels = new ByteWriter();
        if (chunk.count == chunk.rows) {
            levels.unsigned((long) chunk.rows << 1).fixedByte(1);
        } else {
            int bytes = Math.ceilDiv(chunk.rows, Byte.SIZE);
            chunk.nulls.flip(0, chunk.rows);
            levels.unsigned((long) bytes << 1 | 1).raw(Arrays.copyOf(chunk.nulls.toByteArray(), bytes));
        }
        page.fixedInt(levels.length()).raw(levels.array(), 0, levels.length());
    }

    private void writeCodes(int count) throws IOException {
        int width = Math.max(1, Integer.SIZE - Integer.numberOfLeadingZeros(codes.size() - 1));
        try (var runs = new RunLengthBitPackingHybridEncoder(
                width, SLAB_BYTES, PAGE_BYTES, HeapByteBufferAllocator.getInstance())) {
            int[] all = codes.codes();
            for (int i = 0; i < count; i++) {
                runs.writeInt(all[i]);
            }
            page.fixedByte(width);
            append(runs.toBytes());
        }
    }

    private void writeDeltas(ChunkValues chunk) throws IOException {
        boolean isInt = WrittenTypes.physical(chunk.field.type()) == Type.INT32;
        HeapByteBufferAllocator heap = HeapByteBufferAllocator.getInstance();
        try (ValuesWriter deltas = isInt
                ? new DeltaBinaryPackingValuesWriterForInteger(SLAB_BYTES, PAGE_BYTES, heap)
                : new DeltaBinaryPackingValuesWriterForLong(SLAB_BYTES, PAGE_BYTES, heap)) {
            for (int i = 0; i < chunk.count; i++) {
                if (isInt) {
                    deltas.writeInteger((int) chunk.values[i]);
                } else {
                    deltas.writeLong(chunk.values[i]);
                }
            }
            append(deltas.getBytes());
        }
    }

    private void append(org.apache.parquet.bytes.BytesInput bytes) throws IOException {
        int size = (int) bytes.size();
        int at = page.extend(size);
        bytes.toInputStream().readNBytes(page.array(), at, size);
    }

    private void endPage(PageHeader header, Encoded out) throws IOException {
        int bound = Math.toIntExact(com.github.luben.zstd.Zstd.compressBound(page.length()));
        if (packed.length < bound) {
            packed = new byte[bound];
        }
        int size = zstd.compressByteArray(packed, 0, packed.length, page.array(), 0, page.length());
        CRC32 crc = new CRC32();
        crc.update(packed, 0, size);
        int start = out.pages.size();
        Util.writePageHeader(
                header.setUncompressed_page_size(page.length())
                        .setCompressed_page_size(size)
                        .setCrc((int) crc.getValue()),
                out.pages);
        out.metadata.setTotal_uncompressed_size(
                out.metadata.getTotal_uncompressed_size() + out.pages.size() - start + page.length());
        out.pages.write(packed, 0, size);
        page.clear();
    }

    @Override
    public void close() {
        zstd.close();
    }
}
