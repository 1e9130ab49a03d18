package dev.basalt.report;

import dev.basalt.model.KeyRange;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What a repair saved, and what it could not.
 *
 * @param rowsByTable the rows in each table of the new store
 */
public record RepairReport(Map<String, Long> rowsByTable, List<Loss> losses) {

    /**
     * Something that could not be read.
     *
     * @param table empty when the loss may touch any table, as a stretch of the log does
     * @param keys holds every key that was lost
     * @param entries how many values and deletes were lost, if that is known
     * @param olderValuesMayShow whether some of those keys may now read as they did before the lost writes and deletes
     * @param description all this in a sentence, with the file and the damage
     */
    public record Loss(
            Optional<String> table,
            KeyRange keys,
            OptionalLong entries,
            boolean olderValuesMayShow,
            String description) {}
}
