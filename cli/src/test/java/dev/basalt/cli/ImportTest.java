package dev.basalt.cli;

import static dev.basalt.cli.Run.assertContains;
import static dev.basalt.cli.Run.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
        assertContains(load("a,b\n5,x\n5,x\n").out().replaceAll(" +", " "), "_row long 1\na long\nb text\n", "2 rows");
        load("a,b\n6,y\n").failsSaying("--append", "--replace");
        assertEquals("", load("b,a\n007,6\n", "--append").err());
        assertEquals("_row,a,b\n1,5,x\n2,5,x\n3,6,007\n", table());
        assertEquals("", load("c\ntrue\n", "--replace").err());
        assertEquals("_row,c\n1,true\n", table());
    }

    @Test
    void aRefusedFileCreatesNoStore() throws IOException {
        load("id,v\n1,a\n2,b\n\n1,c\n", "--key", "id").failsSaying("lines 2 and 5", "same key");
        load("id,v\n1.0,a\n1.00,b\n", "--key", "id").failsSaying("lines 2 and 3");
        load("id,v\n1,a\nNA,b\n", "--key", "id").failsSaying("line 3", "id is null");
        load("id,v\n1,a\n", "--key", "ID").failsSaying("no column ID", "id, v");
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
        load(manyGoodRows + "2,0\n", "--replace", "--key", "id").failsSaying("lines 2 and 5000");
        load(manyGoodRows + "0,\"open\n", "--replace").failsSaying("line 5000", "quote");
        load("id,w\n2,0\n", "--append").failsSaying("no column w");
        load("v\n2\n", "--append").failsSaying("no column id");
        load(manyGoodRows, "--append", "--key", "v").failsSaying("--replace");
        assertEquals("id,v\n1,10\n", table());
    }

    @Test
    void whatScanPrintsImportsAsTheSameTable() throws IOException {
        String csv =
                "id,text,price,at\n1,,12.50,2013-01-01T10:00:00\n2,\"\",-0.01,\n3,NULL,,2013-01-01T10:00:00.000000001\n4,\"a,\"\"b\"\"\nc\",0.00,\n";
        load(csv, "--key", "id");
        assertEquals(csv, table());
    }
}
