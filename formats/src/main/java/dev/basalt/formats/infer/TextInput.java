package dev.basalt.formats.infer;

import dev.basalt.formats.spi.Field;
import dev.basalt.formats.spi.InputFile;
import dev.basalt.formats.spi.RowInput;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Limits;
import dev.basalt.model.SchemaException;
import dev.basalt.scan.ColumnBatch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The rows of a text file, which has been read whole, and whose types are settled, by the time that this exists. */
public final class TextInput implements RowInput {
    private final InputFile file;
    private final Spool spool;
    private final List<Field> fields = new ArrayList<>();
    /** For each of the file's columns; null for one that is dropped. */
    private final @Nullable Converter[] converters;

    private final CellColumn[] cells;
    private final ColumnBatch batch;
    private int block;

    private TextInput(InputFile file, Dialect dialect, Survey survey, Spool spool) {
        this.file = file;
        this.spool = spool;
        List<Dialect.Heading> headings = survey.headings();
        Verdicts verdicts = new Verdicts(file.options(), dialect, survey.quotesWords(), survey.profiles());
        converters = new Converter[headings.size()];
        cells = new CellColumn[headings.size()];
        HeaderCheck header = new HeaderCheck(dialect);
        for (int i = 0; i < cells.length; i++) {
            cells[i] = new CellColumn();
            Dialect.Heading heading = headings.get(i);
            Profile profile = survey.profiles().get(i);
            if (!heading.spare() || !profile.isEmpty()) {
                Verdicts.Verdict verdict = settle(verdicts, heading, profile);
                fields.add(new Field(heading.name(), verdict.type()));
                converters[i] =
                        new Converter(new Column(1, heading.name(), verdict.type(), true), verdict.notation(), dialect);
                header.add(heading, profile, survey.quotesWords());
            }
        }
        header.check(file);
        if (fields.isEmpty() && file.tableTypes().isEmpty()) {
            throw file.problem("it has no record with a key, and so no columns");
        }
        batch = ColumnBatch.of(fields.stream().map(Field::type).toList());
    }

    /** Reads all that the cutter has left, with one parser for each block that is in use at once. */
    public static RowInput read(InputFile file, Dialect dialect, Cutter cutter, Function<Block, RecordParser> parsers) {
        Spool spool = new Spool(file);
        try {
            Survey survey = new Survey(file, dialect, spool);
            survey.run(cutter, parsers);
            return new TextInput(file, dialect, survey, spool);
        } catch (RuntimeException | Error e) {
            spool.close();
            throw e;
        }
    }

    private Verdicts.Verdict settle(Verdicts verdicts, Dialect.Heading heading, Profile profile) {
        Limits.checkName(heading.name(), "column");
        ColumnType given = GivenType.of(file, heading.name());
        Verdicts.Verdict verdict = given == null ? verdicts.infer(heading, profile) : verdicts.ofGiven(given, profile);
        if (verdict.doubt() != null) {
            if (given != null) {
                throw file.problem("column " + heading.name() + " cannot be read as " + given + ": " + verdict.doubt());
            }
            file.note("Column " + heading.name() + " stays text: " + verdict.doubt() + ".");
        }
        return verdict;
    }

    @Override
    public List<Field> fields() {
        return Collections.unmodifiableList(fields);
    }

    @Override
    public @Nullable ColumnBatch next() {
        if (block == spool.blocks()) {
            return null;
        }
        batch.clear();
        int rows = spool.read(block, cells);
        for (int i = 0, field = 0; i < cells.length; i++) {
            Converter converter = converters[i];
            if (converter != null) {
                try {
                    converter.convert(cells[i], 0, rows, batch.column(field++));
                } catch (SchemaException e) {
                    throw file.problem(
                            place(spool.firstRow(block) + converter.failedRow()),
                            e.getMessage() + ". --decimal-mark says how numbers are written");
                }
            }
        }
        block++;
        batch.setSize(rows);
        return batch;
    }

    @Override
    public String place(long row) {
        return "line " + spool.line(row);
    }

    @Override
    public double progress() {
        return block == spool.blocks() ? 1 : (double) block / spool.blocks();
    }

    @Override
    public void close() {
        spool.close();
    }
}
