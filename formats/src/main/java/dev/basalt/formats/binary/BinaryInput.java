package dev.basalt.formats.binary;

import static java.util.Objects.requireNonNull;

import dev.basalt.formats.spi.Field;
import dev.basalt.formats.spi.InputFile;
import dev.basalt.formats.spi.RowInput;
import dev.basalt.model.FormatException;
import dev.basalt.model.LimitException;
import dev.basalt.model.Limits;
import dev.basalt.model.SchemaException;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the readers of the binary formats share: the mapped file, the batch, and plain words for what goes wrong. */
public abstract class BinaryInput implements RowInput {
    /** A batch of long values ends early, so that its memory stays bounded. */
    public static final int FULL_BYTES = 8 << 20;

    protected final InputFile file;

    private final String format;
    private final Arena arena = Arena.ofShared();
    private List<Field> fields = List.of();
    private @Nullable ColumnBatch batch;
    private @Nullable ValueWriter values;
    private long rows;
    private boolean ended;
    private boolean closed;

    protected BinaryInput(InputFile file, String format) {
        this.file = file;
        this.format = format;
    }

    /** Reads as much as tells the columns. Their names may be empty or repeated. */
    protected abstract List<Field> start(MemorySegment bytes) throws IOException;

    /** Writes the next rows from row 0 of a cleared batch, and returns how many; 0 at the end. */
    protected abstract int fill(ValueWriter out) throws IOException;

    /** Frees what {@link #start} took, even if it did not finish. */
    protected void release() throws IOException {}

    protected final RowInput started() {
        try (FileChannel channel = FileChannel.open(file.path())) {
            name(start(channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena)));
            batch = ColumnBatch.of(fields.stream().map(Field::type).toList());
            values = new ValueWriter(batch);
            return this;
        } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
            close();
            throw e instanceof SchemaException || e instanceof LimitException ? file.problem(reason(e)) : damaged(e);
        }
    }

    private void name(List<Field> given) {
        if (given.isEmpty()) {
            throw file.problem("it has no columns");
        }
        Limits.check(given.size(), Limits.COLUMNS, "columns");
        List<String> names = FileTypes.names(given);
        List<Field> named = new ArrayList<>();
        for (Field field : given) {
            String name = names.get(named.size());
            Limits.checkName(name, "column");
            named.add(new Field(name, field.type()));
            if (!name.equals(field.name())) {
                file.note("Column " + named.size() + " is named " + name + ", as its own name is empty or taken.");
            }
        }
        fields = List.copyOf(named);
    }

    @Override
    public final List<Field> fields() {
        return fields;
    }

    @Override
    public final @Nullable ColumnBatch next() {
        if (ended) {
            return null;
        }
        ValueWriter out = requireNonNull(values);
        requireNonNull(batch).clear();
        try {
            batch.setSize(fill(out));
        } catch (SchemaException | LimitException e) {
            throw file.problem(
                    place(rows + out.row()) + ", column "
                            + fields.get(out.column()).name(),
                    reason(e));
        } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
            throw damaged(e);
        }
        rows += batch.size();
        ended = batch.size() == 0;
        return ended ? null : batch;
    }

    /** The rows of all earlier batches. */
    protected final long rowsRead() {
        return rows;
    }

    /** Whether a batch that is filled a row at a time should end after this many. */
    protected final boolean isFull(int size) {
        if (size % 8 != 0 && size > 8) {
            return false;
        }
        long bytes = 0;
        for (int i = 0; i < fields.size(); i++) {
            ByteStrings strings = requireNonNull(batch).column(i).strings();
            bytes += strings.offset(strings.count());
        }
        return size == ColumnBatch.CAPACITY || bytes >= FULL_BYTES;
    }

    /** For a rule of the format, which only a damaged file breaks. */
    public static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new Damage(otherwise);
        }
    }

    protected final void checkMagic(MemorySegment bytes, byte[] magic) {
        if (!matches(bytes, 0, magic)) {
            throw wrongFormat();
        }
    }

    protected static boolean matches(MemorySegment bytes, long at, byte[] magic) {
        return at >= 0
                && at <= bytes.byteSize() - magic.length
                && bytes.asSlice(at, magic.length).mismatch(MemorySegment.ofArray(magic)) < 0;
    }

    protected final FormatException wrongFormat() {
        return file.problem(
                file.size() == 0 ? "it is empty" : "it is not in the " + format + " format. --format names another");
    }

    /** A library meets damage with whatever exception comes first, in words that are no help to a user. */
    private FormatException damaged(Throwable cause) {
        return switch (cause) {
            case FormatException told -> told;
            case FileSystemException e -> file.unreadable(e);
            default -> {
                String what = switch (cause) {
                    case Damage _ -> "is cut short or damaged: " + reason(cause);
                    case OutOfMemoryError _ -> "is damaged, or has a part too large for the Java heap";
                    case StackOverflowError _ -> "is damaged, or nested too deeply";
                    default -> "is cut short or damaged";
                };
                yield new FormatException(file.name() + ": this " + format + " file " + what, cause);
            }
        };
    }

    private static String reason(Throwable cause) {
        return String.valueOf(cause.getMessage());
    }

    @Override
    public final void close() {
        if (closed) {
            return;
        }
        closed = true;
        try (arena) {
            release();
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }

    private static final class Damage extends RuntimeException {
        Damage(String message) {
            super(message);
        }
    }
}
