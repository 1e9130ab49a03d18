package dev.basalt.cli;

import picocli.CommandLine.Parameters;

/** A command whose first arguments are a store and one of its tables. */
@SuppressWarnings("NullAway.Init") // picocli fills in the arguments.
abstract class TableCommand extends StoreCommand {
    @Parameters(index = "1", paramLabel = "TABLE", description = "The table's name.")
    String tableName;
}
