package dev.basalt.store;

import static java.util.Objects.requireNonNull;

import dev.basalt.model.Column;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import dev.basalt.model.TableOptions;
import dev.basalt.report.IndexInfo;

/**
 * An index in one view: the table that it serves, and the hidden table of its entries.
 *
 * <p>Every row has its entry, written in the same batch, but the entries of its earlier values stay until {@link
 * IndexSweeper} finds them. So a write reads nothing, and whoever reads an entry checks it with an {@link IndexProbe}.
 */
public record SecondaryIndex(TableState table, TableState entries, IndexCodec codec) {
    /** Stripes would save space, and slow the seek with which every lookup begins. */
    static final TableOptions ENTRY_OPTIONS = new TableOptions(TableOptions.LayoutPolicy.ROWS, false);

    static SecondaryIndex of(TableState table, TableState entries) {
        TableDefinition hidden = entries.definition();
        return new SecondaryIndex(
                table,
                entries,
                new IndexCodec(
                        hidden.name(),
                        table.format().schema(),
                        requireNonNull(hidden.index()).columns()));
    }

    IndexDefinition definition() {
        return requireNonNull(entries.definition().index());
    }

    String name() {
        return entries.definition().name();
    }

    int id() {
        return entries.id();
    }

    boolean isReady() {
        return definition().stage() == IndexDefinition.Stage.READY;
    }

    public IndexInfo info() {
        return new IndexInfo(
                name(),
                table.definition().name(),
                codec.columns().stream().map(Column::name).toList(),
                definition().unique());
    }

    /** Refuses a change of the table's schema after which the entries would no longer be those of the rows. */
    void checkSurvives(Schema changed) {
        for (Column column : codec.columns()) {
            int place = changed.indexOfId(column.id());
            if (place < 0
                    || !column.type().keepsKeysAs(changed.columns().get(place).type())) {
                throw new SchemaException(
                        "column " + column.name() + " is in index " + name() + ", which must be dropped"
                                + (place < 0 ? " first" : " before the column takes another stored form"));
            }
        }
    }
}
