package dev.basalt.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "ingest",
        description = "Add files that BulkWriter made to a table, all or none.",
        footer = {
            "",
            "Each file is verified and copied. Its rows win over the table's, and a later file's over an earlier one's. The store and the table are created if need be.",
            "",
            "Example:",
            "  basalt ingest db orders out/part-*.stripes"
        })
final class IngestCommand extends TableCommand {
    @Parameters(index = "2..*", arity = "1..*", paramLabel = "FILE", description = "An .sst or .stripes file.")
    List<Path> files = new ArrayList<>();

    @Option(names = "--replace", description = "Put them in place of the table's rows and schema.")
    boolean replace;

    @Override
    void run(Output out) {
        long start = System.nanoTime();
        long rows;
        try (LoadingStore store = new LoadingStore(directory)) {
            rows = replace
                    ? store.db().ingestReplacing(tableName, files)
                    : store.db().ingest(tableName, files);
        }
        out.line("Ingested " + Units.count(rows, "row") + " of " + Units.count(files.size(), "file") + " into "
                + tableName + " in " + Units.since(start) + ".");
    }
}
