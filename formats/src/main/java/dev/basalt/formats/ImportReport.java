package dev.basalt.formats;

import dev.basalt.model.Schema;
import java.util.List;

/**
 * What an import did, or on a dry run would do.
 *
 * @param rows those that reached the table; 0 on a dry run
 * @param rejected bad records that were set aside
 * @param superseded rows left out because a later one had the same key
 * @param notes choices that the user might not expect, such as the cell that kept a column as text
 */
public record ImportReport(Schema schema, long rows, long rejected, long superseded, List<String> notes) {}
