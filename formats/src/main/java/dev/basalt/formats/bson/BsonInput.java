package dev.basalt.formats.bson;

import dev.basalt.formats.binary.BinaryInput;
import dev.basalt.formats.binary.SourceType;
import dev.basalt.formats.binary.ValueWriter;
import dev.basalt.formats.spi.Field;
import dev.basalt.formats.spi.InputFile;
import dev.basalt.formats.spi.RowInput;
import dev.basalt.model.Column;
import dev.basalt.model.Limits;
import dev.basalt.model.SchemaException;
import dev.basalt.scan.ColumnBatch;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads BSON documents laid end to end, as mongodump writes them: once for the columns' types, and once for the rows. */
public final class BsonInput extends BinaryInput {
    private static final ValueLayout.OfInt LENGTH = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final int EMPTY_DOCUMENT_BYTES = 5;
    /** MongoDB's limit, with the room that it allows itself. */
    private static final int USUAL_MAX_BYTES = 17 << 20;

    private final Map<String, Member> members = new LinkedHashMap<>();
    private final List<Member> inOrder = new ArrayList<>();
    private final List<Column> columns = new ArrayList<>();
    private final List<SourceType> stored = new ArrayList<>();
    private final Names names = new Names();
    private MemorySegment bytes = MemorySegment.NULL;
    private byte[] scratch = {};
    private long position;

    private static final class Member {
        final String name;
        final int index;
        final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
        /** The end of the last document that had it. */
        long seenAt = -1;

        Member(String name, int index) {
            this.name = name;
            this.index = index;
        }
    }

    private BsonInput(InputFile file) {
        super(file, "BSON");
    }

    public static RowInput open(InputFile file) {
        return file.size() == 0 && !file.tableTypes().isEmpty() ? new NoRows() : new BsonInput(file).started();
    }

    /** An empty file names no columns, so it can only join a table that exists. */
    private static final class NoRows implements RowInput {
        @Override
        public List<Field> fields() {
            return List.of();
        }

        @Override
        public @Nullable ColumnBatch next() {
            return null;
        }

        @Override
        public double progress() {
            return 1;
        }

        @Override
        public void close() {}
    }

    @Override
    protected List<Field> start(MemorySegment mapped) {
        bytes = mapped;
        if (!beginsWithDocument()) {
            throw wrongFormat();
        }
        for (long row = 0; position < bytes.byteSize(); row++) {
            try {
                survey(nextDocument());
            } catch (SchemaException e) {
                throw file.problem(place(row), String.valueOf(e.getMessage()));
            }
        }
        position = 0;
        List<Field> fields = new ArrayList<>();
        for (Member member : inOrder) {
            member.seenAt = -1;
            fields.add(new Field(member.name, Kind.typeOf(member.kinds)));
            columns.add(new Column(
                    1,
                    member.name.isEmpty() ? "?" : member.name,
                    fields.getLast().type(),
                    true));
            stored.add(SourceType.same(fields.getLast().type()));
        }
        return fields;
    }

    /** BSON has no magic number. A document that is cut short is told from another format by its likely length. */
    private boolean beginsWithDocument() {
        int length = bytes.byteSize() < EMPTY_DOCUMENT_BYTES ? 0 : bytes.get(LENGTH, 0);
        return length >= EMPTY_DOCUMENT_BYTES
                && (length <= USUAL_MAX_BYTES
                        || (length <= bytes.byteSize() && bytes.get(ValueLayout.JAVA_BYTE, length - 1L) == 0));
    }

    private Document nextDocument() {
        int length = bytes.get(LENGTH, position);
        check(
                length >= EMPTY_DOCUMENT_BYTES
                        && length <= bytes.byteSize() - position
                        && bytes.get(ValueLayout.JAVA_BYTE, position + length - 1) == 0,
                "a document does not have the length that it claims");
        if (scratch.length < length) {
            scratch = new byte[length];
        }
        MemorySegment.copy(bytes, ValueLayout.JAVA_BYTE, position, scratch, 0, length);
        position += length;
        return new Document(scratch, length, names);
    }

    private void survey(Document document) {
        Member member = null;
        for (String name = document.next(); name != null; name = document.next()) {
            member = member(name, member);
            if (member.seenAt == position) {
                throw new SchemaException("it has two fields named " + name);
            }
            member.seenAt = position;
            Kind kind = document.kind();
            if (kind != null) {
                member.kinds.add(kind);
            }
            document.skip();
        }
    }

    /** Most documents keep one order, which spares hashing the name. */
    private Member member(String name, @Nullable Member previous) {
        int next = previous == null ? 0 : previous.index + 1;
        Member member =
                next < inOrder.size() && inOrder.get(next).name.equals(name) ? inOrder.get(next) : members.get(name);
        if (member == null) {
            Limits.check(inOrder.size() + 1L, Limits.COLUMNS, "columns");
            member = new Member(name, inOrder.size());
            members.put(name, member);
            inOrder.add(member);
        }
        return member;
    }

    @Override
    protected int fill(ValueWriter out) {
        int rows = 0;
        for (; position < bytes.byteSize() && !isFull(rows); rows++) {
            Document document = nextDocument();
            Member member = null;
            for (String name = document.next(); name != null; name = document.next()) {
                member = member(name, member);
                member.seenAt = position;
                document.write(columns.get(member.index), stored.get(member.index), out.at(member.index, rows));
            }
            for (Member absent : inOrder) {
                if (absent.seenAt != position) {
                    out.at(absent.index, rows).nothing();
                }
            }
        }
        return rows;
    }

    @Override
    public String place(long row) {
        return "document " + (row + 1);
    }

    @Override
    public double progress() {
        return (double) position / file.size();
    }
}
