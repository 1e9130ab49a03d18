package dev.basalt.formats.parquet;

import dev.basalt.formats.binary.BinaryInput;
import dev.basalt.model.SchemaException;
import dev.hardwood.internal.compression.Decompressor;
import dev.hardwood.internal.compression.DecompressorFactory;
import dev.hardwood.metadata.CompressionCodec;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.brotli.dec.BrotliInputStream;
import org.xerial.snappy.Snappy;

/** Hardwood's decompressors, but for a Snappy that is safe on damaged pages and a Brotli that needs no native code. */
final class Codecs extends DecompressorFactory {
    Codecs() {
        super(null);
    }

    @Override
    public Decompressor getDecompressor(CompressionCodec codec) {
        return switch (codec) {
            case SNAPPY, BROTLI -> new Checked(codec);
            case LZO ->
                throw new SchemaException("LZO compression is not supported: write the file with zstd or Snappy");
            default -> super.getDecompressor(codec);
        };
    }

    private record Checked(CompressionCodec codec) implements Decompressor {
        @Override
        public byte[] decompress(ByteBuffer page, int size) throws IOException {
            byte[] packed = new byte[page.remaining()];
            page.get(page.position(), packed);
            if (codec == CompressionCodec.SNAPPY) {
                BinaryInput.check(Snappy.uncompressedLength(packed) == size, "a page has the wrong size");
                return Snappy.uncompress(packed);
            }
            try (InputStream in = new BrotliInputStream(new ByteArrayInputStream(packed))) {
                byte[] plain = in.readNBytes(size);
                BinaryInput.check(plain.length == size, "a page has the wrong size");
                return plain;
            }
        }

        @Override
        public String getName() {
            return codec.name();
        }
    }
}
