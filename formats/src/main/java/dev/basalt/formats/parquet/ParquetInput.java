package dev.basalt.formats.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.basalt.formats.binary.BinaryInput;
import dev.basalt.formats.binary.FileTypes;
import dev.basalt.formats.binary.SourceType;
import dev.basalt.formats.binary.ValueWriter;
import dev.basalt.formats.spi.Field;
import dev.basalt.formats.spi.InputFile;
import dev.basalt.formats.spi.RowInput;
import dev.basalt.model.ColumnType;
import dev.basalt.scan.ColumnBatch;
import dev.hardwood.internal.thrift.FileMetaDataReader;
import dev.hardwood.metadata.FileMetaData;
import dev.hardwood.metadata.RepetitionType;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.schema.ColumnSchema;
import dev.hardwood.schema.FileSchema;
import dev.hardwood.schema.SchemaNode;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads a Parquet file, with one page of each column in memory. */
public final class ParquetInput extends BinaryInput {
    static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);

    private static final byte[] ENCRYPTED_MAGIC = "PARE".getBytes(US_ASCII);
    private static final int TAIL_BYTES = 8;

    private final List<Leaf> leaves = new ArrayList<>();
    private final Map<Integer, Leaf> flat = new LinkedHashMap<>();
    private final Map<Integer, Assembly> nested = new LinkedHashMap<>();
    private long totalRows;

    private ParquetInput(InputFile file) {
        super(file, "Parquet");
    }

    public static RowInput open(InputFile file) {
        return new ParquetInput(file).started();
    }

    @Override
    protected List<Field> start(MemorySegment bytes) throws IOException {
        FileMetaData footer = footer(bytes);
        List<RowGroup> groups = footer.rowGroups();
        // Some writers leave the footer's own count of rows at zero.
        totalRows = groups.stream().mapToLong(RowGroup::numRows).sum();
        check(footer.numRows() == totalRows || footer.numRows() == 0, "its counts of rows disagree");
        FileSchema schema = FileSchema.fromSchemaElements(footer.schema());
        for (ColumnSchema column : schema.getColumns()) {
            boolean isFlat = column.fieldPath().elements().size() == 1 && column.maxRepetitionLevel() == 0;
            SourceType source = LeafTypes.of(column, new Pages(bytes, groups, column, false, false));
            if (isFlat
                    && source.equals(SourceType.TEXT)
                    && FileTypes.DECIMAL_MARK.equals(footer.keyValueMetadata().get(typeKey(column.name())))) {
                source = SourceType.spelledDecimal();
            }
            leaves.add(new Leaf(new Pages(bytes, groups, column, isFlat, isFlat && Leaf.takesCodes(source)), source));
        }
        List<Field> fields = new ArrayList<>();
        for (SchemaNode node : schema.getRootNode().children()) {
            if (node instanceof SchemaNode.PrimitiveNode primitive
                    && node.repetitionType() != RepetitionType.REPEATED) {
                Leaf leaf = leaves.get(primitive.columnIndex());
                flat.put(fields.size(), leaf);
                fields.add(new Field(node.name(), leaf.source().type()));
            } else {
                nested.put(fields.size(), new Assembly(node, leaves));
                fields.add(new Field(node.name(), ColumnType.JSON));
            }
        }
        return fields;
    }

    /** Parquet has metadata for a file, and none for a column. */
    static String typeKey(String column) {
        return FileTypes.TYPE_KEY + "." + column;
    }

    private FileMetaData footer(MemorySegment bytes) throws IOException {
        if (matches(bytes, 0, ENCRYPTED_MAGIC)) {
            throw file.problem("it is encrypted, and must be decrypted first");
        }
        checkMagic(bytes, MAGIC);
        long tail = bytes.byteSize() - TAIL_BYTES;
        check(tail >= MAGIC.length && matches(bytes, tail + Integer.BYTES, MAGIC), "its footer is missing");
        int length = bytes.get(ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN), tail);
        return FileMetaDataReader.read(
                new BoundedThrift(bytes.asSlice(tail - length, length).asByteBuffer()));
    }

    @Override
    protected int fill(ValueWriter out) throws IOException {
        int rows = (int) Math.min(ColumnBatch.CAPACITY, totalRows - rowsRead());
        if (rows == 0) {
            for (Leaf leaf : leaves) {
                check(leaf.available() == 0, "a column goes on after the last row");
            }
            return 0;
        }
        // A batch ends with the first page that does, so that each vector has one dictionary.
        for (Map.Entry<Integer, Leaf> column : flat.entrySet()) {
            out.at(column.getKey(), 0);
            rows = Math.min(rows, column.getValue().available());
        }
        check(rows > 0, "a column ends before the last row");
        if (!nested.isEmpty()) {
            rows = fillNested(out, rows);
        }
        for (Map.Entry<Integer, Leaf> column : flat.entrySet()) {
            column.getValue().fill(out.at(column.getKey(), 0), rows);
        }
        return rows;
    }

    private int fillNested(ValueWriter out, int most) throws IOException {
        int row = 0;
        for (; row < most && !isFull(row); row++) {
            for (Map.Entry<Integer, Assembly> column : nested.entrySet()) {
                column.getValue().write(out.at(column.getKey(), row));
            }
        }
        return row;
    }

    @Override
    public double progress() {
        return totalRows == 0 ? 1 : (double) rowsRead() / totalRows;
    }
}
