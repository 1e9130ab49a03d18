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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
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

    private TextInput(
            InputFile file,
            Dialect dialect,
            Survey survey,
            Spool spool,
            Verdicts verdicts,
            Map<String, Character> marks) {
        this.file = file;
        this.spool = spool;
        List<Dialect.Heading> headings = survey.headings();
        List<String> keys = survey.keys();
        converters = new Converter[headings.size()];
        cells = new CellColumn[headings.size()];
        HeaderCheck header = new HeaderCheck(dialect);
        for (int i = 0; i < cells.length; i++) {
            cells[i] = new CellColumn();
            Dialect.Heading heading = headings.get(i);
            Profile profile = survey.profiles().get(i);
            if (!heading.spare() || !profile.isEmpty()) {
                Verdicts.Verdict verdict = settle(verdicts, heading, profile, marks.get(keys.get(i)));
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

    /**
     * Reads the records after the head, with one parser for each block that is in use at once. A number such as 1.250
     * may prove not to fit its given type only when the whole file has shown its decimal mark. Then the file is read
     * once more with the marks known, so that such records are bad ones like any other.
     */
    public static RowInput read(
            InputFile file,
            Dialect dialect,
            Supplier<Cutter> cutters,
            Consumer<Cutter> skipHead,
            Function<Block, RecordParser> parsers) {
        Map<String, Character> marks = Map.of();
        while (true) {
            Spool spool = new Spool(file);
            try (Cutter cutter = cutters.get()) {
                skipHead.accept(cutter);
                Survey survey = new Survey(file, dialect, spool);
                survey.run(cutter, parsers, marks);
                Verdicts verdicts = new Verdicts(file.options(), dialect, survey.quotesWords(), survey.profiles());
                Map<String, Character> found = marks.isEmpty() ? marksIfAnyMisfit(file, survey, verdicts) : Map.of();
                if (found.isEmpty()) {
                    return new TextInput(file, dialect, survey, spool, verdicts, marks);
                }
                marks = found;
            } catch (RuntimeException | Error e) {
                spool.close();
                throw e;
            }
            spool.close();
        }
    }

    /** The mark of each column that is given a numeric type, or nothing if all their numbers fit under those marks. */
    private static Map<String, Character> marksIfAnyMisfit(InputFile file, Survey survey, Verdicts verdicts) {
        Map<String, Character> marks = new HashMap<>();
        boolean misfit = false;
        List<String> keys = survey.keys();
        for (int i = 0; i < keys.size(); i++) {
            ColumnType given = GivenType.of(file, keys.get(i));
            if (given != null && GivenType.isNumeric(given)) {
                Profile profile = survey.profiles().get(i);
                Verdicts.Verdict verdict = verdicts.ofGiven(given, profile);
                if (verdict.doubt() != null) {
                    return Map.of();
                }
                char mark = verdict.notation().mark();
                marks.put(keys.get(i), mark);
                misfit |= profile.has(mark == '.' ? Trait.MISFIT_WITH_POINT : Trait.MISFIT_WITH_COMMA);
            }
        }
        return misfit ? marks : Map.of();
    }

    private Verdicts.Verdict settle(
            Verdicts verdicts, Dialect.Heading heading, Profile profile, @Nullable Character mark) {
        Limits.checkName(heading.name(), "column");
        ColumnType given = GivenType.of(file, heading.name());
        if (given != null && mark != null) {
            return new Verdicts.Verdict(given, new Notation(mark, true, false), null);
        }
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
                            place(spool.firstRow(block) + converter.failedRow()), String.valueOf(e.getMessage()));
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
