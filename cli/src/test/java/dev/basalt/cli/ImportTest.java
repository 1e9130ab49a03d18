package dev.basalt.cli;

import static dev.basalt.cli.Run.assertContains;
import static dev.basalt.cli.Run.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.basalt.bulk.BulkWriter;
import dev.basalt.formats.text.Escapes;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Schema;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportTest {
    @TempDir
    Path temp;

    private Run load(String csv, Object... options) throws IOException {
        Path file = Files.writeString(temp.resolve("in.csv"), csv);
        return Run.of(Stream.concat(Stream.of("import", temp.resolve("db"), "t", file), Stream.of(options))
                .toArray());
    }

    private String table() {
        return ok("scan", temp.resolve("db"), "t", "--format", "csv");
    }

    @Test
    void rowsAreNumberedAndAppendingGoesOn() throws IOException {
        assertContains(
                load("a,b\n5,x\n5,x\n").out().replaceAll(" +", " "), "a long\nb text\n_rowid long 1\n", "2 rows");
        load("a,b\n6,y\n").failsSaying("--append", "--replace");
        assertEquals("", load("b,a\n007,6\n", "--append").err());
        assertEquals("a,b,_rowid\n5,x,1\n5,x,2\n6,007,3\n", table());
        assertEquals("", load("c\ntrue\n", "--replace").err());
        assertEquals("c,_rowid\ntrue,1\n", table());
    }

    @Test
    void aRefusedFileCreatesNoStore() throws IOException {
        load("id,v\n1,a\n2,b\n\n1,c\n", "--key", "id").failsSaying("line 2 and line 5", "same key");
        load("id,v\n1.0,a\n1.00,b\n", "--key", "id").failsSaying("line 2 and line 3");
        load("id,v\n1,a\nNA,b\n", "--key", "id").failsSaying("line 3", "id is null");
        load("id,v\n1,a\n", "--key", "no").failsSaying("no column no", "id, v");
        load("id,v\n1,a\n3000000000,b\n", "--type", "id=int").failsSaying("line 3", "column id");
        load("id\n" + "x".repeat(70_000) + "\n", "--key", "id").failsSaying("line 2", "bytes in a key");
        assertFalse(Files.exists(temp.resolve("db")));
    }

    @Test
    void aRefusedFileLeavesTheTableAsItWas() throws IOException {
        load("id,v\n1,10\n", "--key", "id");
        String manyGoodRows =
                IntStream.range(2, 5000).mapToObj(id -> id + ",0\n").collect(Collectors.joining("", "id,v\n", ""));
        load(manyGoodRows + "0,1.5\n", "--append").failsSaying("line 5000", "column v", "1.5");
        load(manyGoodRows + "1,0\n", "--append").failsSaying("line 5000", "already has the key");
        load(manyGoodRows + "2,0\n", "--replace", "--key", "id").failsSaying("line 2 and line 5000");
        load(manyGoodRows + "0,\"open\n", "--replace").failsSaying("line 5000", "quote");
        load("id,w\n2,0\n", "--append").failsSaying("no column for its w");
        load("v\n2\n", "--append").failsSaying("no column id");
        load(manyGoodRows, "--append", "--key", "v").failsSaying("--replace");
        assertEquals("id,v\n1,10\n", table());
    }

    @Test
    void aDryRunPrintsTheSchemaAndWritesNothing() throws IOException {
        assertContains(
                load("a,b\n1,x\n", "--dry-run", "--type", "a=double", "--rejects", temp.resolve("bad"))
                        .out(),
                "double",
                "nothing was written");
        assertEquals(List.of("in.csv"), List.of(temp.toFile().list()));
    }

    @Test
    void badRecordsAreSetAsideAndCounted() throws IOException {
        Path rejects = temp.resolve("bad.csv");
        assertContains(
                load("id,v\n1,a\n=2,b,c\n1,d\n", "--key", "id", "--last-wins", "--rejects", rejects)
                        .out(),
                "1 bad record",
                "Left out 1 row");
        assertEquals("id,v\n1,d\n", table());
        assertContains(Files.readString(rejects), "line 3", "'=2,b,c");
    }

    @Test
    void anErrorNamesTheOptionThatItNeeds() throws IOException {
        Path db = temp.resolve("db");
        load("a,b\n1,x\n", "--append", "--replace").failsSaying("--append", "--replace");
        load("a,b\n1,x\n", "--type", "c=int").failsSaying("--type", "no column c");
        load("a,b\n1,x\n", "--format", "parquet", "--null", "NA").failsSaying("--null", "parquet");
        Run.of("import", db, "t", Files.writeString(temp.resolve("data.txt"), "a\n1\n"))
                .failsSaying("--format", "jsonl");
        Run.of("import", db, "t", temp.resolve("absent.csv")).failsSaying("absent.csv", "no such file");
        Run.of("import", db, "t", temp, "--format", "csv").failsSaying("directory");
        Run.of("export", db, "t", "-").failsSaying("no store");
        assertFalse(Files.exists(db));
        load("a,b\n1,x\n");
        Run.of("export", db, "t", temp.resolve("out")).failsSaying("--format");
        Run.of("export", db, "t", temp.resolve("out.parquet"), "--spreadsheet").failsSaying("--spreadsheet");
        Run.of("export", db, "t", temp.resolve("no/out.csv")).failsSaying("directory does not exist");
        Run.of("export", db, "tt", "-").failsSaying("no table tt");
        Run.of("export", db, "DELETE FROM t", "-").failsSaying("only a table or a query");
    }

    @Test
    void aTableOrAQueryIsExportedAsItIsOrAsOfATag() throws IOException {
        Path db = temp.resolve("db");
        load("a,b\n1,=x\n2,\u001By\n");
        assertEquals(0, Run.of("tag", db, "create", "then").status());
        load("a,b\n3,z\n", "--replace");
        assertEquals("a,b\n3,z\n", ok("export", db, "t", "-"));
        assertEquals(
                "{\"n\":3}\n",
                ok("export", db, "SELECT sum(a) AS n FROM t", "-", "--as-of", "then", "--format", "jsonl"));
        assertContains(ok("export", db, "t", "-", "--as-of", "then", "--spreadsheet"), "'=x");
        assertContains(ok("get", db, "t", 1, "--as-of", "then"), "=x");
        assertContains(ok("scan", db, "t", "--as-of", "then"), "=x");
        ByteArrayOutputStream screen = new ByteArrayOutputStream();
        Output terminal = new Output(screen, screen, true);
        assertEquals(0, Main.run(terminal, "export", db.toString(), "t", "-", "--as-of", "then"));
        assertEquals("a,b\n1,=x\n2," + Escapes.visible("\u001By") + "\n", screen.toString(StandardCharsets.UTF_8));
        assertEquals(1, Main.run(terminal, "export", db.toString(), "t", "-", "--format", "parquet"));
    }

    @Test
    void filesFromTheOfflineWriterAreIngestedAllOrNone() throws IOException {
        Schema schema = Schema.builder()
                .column("id", ColumnType.LONG)
                .column("v", ColumnType.TEXT)
                .key("id")
                .build();
        List<Path> files = List.of(temp.resolve("a.sst"), temp.resolve("b.stripes"));
        for (Path file : files) {
            try (BulkWriter writer = BulkWriter.create(file, schema)) {
                writer.add(schema.row(files.indexOf(file), "own"));
                writer.add(schema.row(9, file.getFileName().toString()));
                writer.finish();
            }
        }
        Path db = temp.resolve("db");
        Run.of("ingest", db, "t", files.getFirst(), Files.writeString(temp.resolve("c.sst"), "not a data file at all"))
                .failsSaying("c.sst");
        assertFalse(Files.exists(db));
        assertContains(ok("ingest", db, "t", files.getFirst(), files.getLast()), "4 rows");
        assertEquals("id,v\n0,own\n1,own\n9,b.stripes\n", table());
        ok("ingest", db, "t", files.getFirst(), "--replace");
        assertEquals("id,v\n0,own\n9,a.sst\n", table());
    }

    @Test
    void whatScanPrintsImportsAsTheSameTable() throws IOException {
        String csv =
                "id,text,price,at\n1,,12.50,2013-01-01T10:00:00\n2,\"\",-0.01,\n3,NULL,,2013-01-01T10:00:00.000000001\n4,\"a,\"\"b\"\"\nc\",0.00,\n";
        load(csv, "--key", "id");
        assertEquals(csv, table());
    }
}
