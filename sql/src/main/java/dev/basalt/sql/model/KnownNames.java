package dev.basalt.sql.model;

import dev.basalt.model.Column;
import java.util.List;

/** The end of a message about an unknown name, which lists some that are known. */
public final class KnownNames {
    private static final int MOST_LISTED = 10;

    private KnownNames() {}

    public static String ofTables(List<String> tables) {
        return listing("the tables", tables);
    }

    public static String ofColumns(String table, List<Column> columns) {
        return listing(
                "the columns of " + table, columns.stream().map(Column::name).toList());
    }

    private static String listing(String subject, List<String> names) {
        String more = names.size() > MOST_LISTED ? " and " + (names.size() - MOST_LISTED) + " more" : "";
        return names.isEmpty()
                ? ""
                : "; " + subject + " are " + String.join(", ", names.subList(0, Math.min(names.size(), MOST_LISTED)))
                        + more;
    }
}
