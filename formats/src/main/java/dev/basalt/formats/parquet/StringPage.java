package dev.basalt.formats.parquet;

import static dev.basalt.formats.binary.BinaryInput.check;

import dev.basalt.core.io.ByteReader;
import dev.hardwood.internal.compression.Decompressor;
import dev.hardwood.internal.compression.DecompressorFactory;
import dev.hardwood.internal.encoding.DeltaBinaryPackedDecoder;
import dev.hardwood.internal.metadata.DataPageHeaderV2;
import dev.hardwood.internal.metadata.PageHeader;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.Encoding;
import dev.hardwood.schema.ColumnSchema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A page of strings whose lengths have been checked against its size, since Hardwood takes the memory for a string
 * before it looks for the bytes. It stands in for the decompressors, so that the page is decompressed once.
 */
final class StringPage extends DecompressorFactory implements Decompressor {
    private static final String TOO_LONG = "a string is longer than its page";

    private final byte[] plain;

    private StringPage(byte[] plain) {
        super(null);
        this.plain = plain;
    }

    /** The decompressors to decode this page of strings with. */
    static DecompressorFactory checked(
            PageHeader header, ByteBuffer body, ColumnSchema column, Decompressor codec, Codecs usual)
            throws IOException {
        DataPageHeaderV2 second = header.type() == PageHeader.PageType.DATA_PAGE_V2 ? header.dataPageHeaderV2() : null;
        Encoding encoding = second == null ? header.dataPageHeader().encoding() : second.encoding();
        int levels = second == null ? 0 : second.repetitionLevelsByteLength() + second.definitionLevelsByteLength();
        ByteBuffer packed = body.slice(levels, body.remaining() - levels);
        if ((encoding != Encoding.PLAIN && encoding != Encoding.DELTA_BYTE_ARRAY) || !packed.hasRemaining()) {
            return usual;
        }
        byte[] plain;
        if (second == null || second.isCompressed()) {
            int size = header.uncompressedPageSize() - levels;
            byte[] lent = codec.decompress(packed, size);
            check(lent.length >= size, "a page has the wrong size");
            plain = Arrays.copyOf(lent, size);
        } else {
            plain = new byte[packed.remaining()];
            packed.get(plain);
        }
        int start = second == null ? afterLevels(plain, column) : 0;
        int values = second == null ? header.dataPageHeader().numValues() : second.numValues();
        if (encoding == Encoding.PLAIN) {
            checkLengths(plain, start, values);
        } else if (start < plain.length) {
            checkPrefixes(plain, start, values);
        }
        return new StringPage(plain);
    }

    private static int afterLevels(byte[] page, ColumnSchema column) {
        ByteBuffer rest = ByteBuffer.wrap(page).order(ByteOrder.LITTLE_ENDIAN);
        for (int maximum : new int[] {column.maxRepetitionLevel(), column.maxDefinitionLevel()}) {
            if (maximum > 0) {
                int length = rest.getInt();
                rest.position(rest.position() + length);
            }
        }
        return rest.position();
    }

    /** For up to {@code most} strings, each after its length. */
    static void checkLengths(byte[] page, int start, int most) {
        ByteBuffer ints = ByteBuffer.wrap(page).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0, at = start; i < most && page.length - at >= Integer.BYTES; i++) {
            int length = ints.getInt(at);
            at += Integer.BYTES;
            check(length >= 0 && length <= page.length - at, TOO_LONG);
            at += length;
        }
    }

    /** For strings that each share some bytes with the one before. */
    private static void checkPrefixes(byte[] page, int start, int most) throws IOException {
        ByteReader header = new ByteReader(page, start, page.length - start);
        long blockSize = header.unsigned();
        long miniblocks = header.unsigned();
        check(blockSize > 0 && miniblocks > 0, "a page has blocks of no size");
        DeltaBinaryPackedDecoder prefixes = new DeltaBinaryPackedDecoder(page, start);
        for (long left = Math.min(most, header.unsigned()); left > 0; left--) {
            check(prefixes.readInt() <= page.length, TOO_LONG);
        }
    }

    @Override
    public Decompressor getDecompressor(CompressionCodec codec) {
        return this;
    }

    @Override
    public byte[] decompress(ByteBuffer page, int size) {
        return plain;
    }

    @Override
    public String getName() {
        return "checked";
    }
}
