package dev.basalt.formats;

import static dev.basalt.formats.Tables.assertFails;
import static dev.basalt.formats.Tables.csv;
import static dev.basalt.formats.Tables.lines;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.basalt.Basalt;
import dev.basalt.formats.model.ReadOptions;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Schema;
import dev.basalt.model.TableOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImportTest {
    @TempDir
    Path dir;

    private Basalt db;

    @BeforeEach
    void open() {
        db = Tables.open(dir.resolve("db"));
    }

    @AfterEach
    void leavesASoundStoreWithNoLitter() {
        db.close();
        List<String> files = Tables.files(dir.resolve("db"));
        assertEquals(List.of(), Basalt.verify(dir.resolve("db")).problems());
        Tables.open(dir.resolve("db")).close();
        assertEquals(dataFiles(files), dataFiles(Tables.files(dir.resolve("db"))));
    }

    private static List<String> dataFiles(List<String> names) {
        return names.stream().filter(name -> !name.endsWith(".wal")).toList();
    }

    private static String numbers(IntStream ids) {
        return ids.mapToObj(id -> id + ",v" + id + "\n").collect(Collectors.joining());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10, 3000, 4999})
    void keysThatFallOutOfOrderAnywhereAreSorted(int ordered) {
        String text = numbers(IntStream.range(5000 - ordered, 5000))
                + numbers(IntStream.range(0, 5000 - ordered).map(i -> 4999 - ordered - i));
        assertEquals(5000, csv("id,v\n" + text).key("id").into(db, "t").rows());
        assertEquals(numbers(IntStream.range(0, 5000)).lines().toList(), lines(db, "t"));
        assertEquals(1, db.stats().coldShare());
    }

    @Test
    void aRepeatedKeyNamesBothLinesOrTheLastWins() {
        String text = "id,v\n,gone\n" + numbers(IntStream.range(0, 3000)) + "\n,gone\n7,last\n";
        ReadOptions lenient = ReadOptions.builder().rejects(_ -> {}).build();
        assertFails(() -> csv(text).options(lenient).key("id").into(db, "t"), "line 10 and line 3005", "--last-wins");
        assertEquals(List.of(), db.tables());
        ImportReport report = csv(text).options(lenient).key("id").lastWins().into(db, "t");
        assertEquals(List.of(3000L, 2L, 1L), List.of(report.rows(), report.rejected(), report.superseded()));
        assertEquals("last", db.rows("t").get(7).get("v"));
    }

    @Test
    void appendingRefusesAKeyThatTheTableHasUnlessTheLastWins() {
        csv("id,v\n" + numbers(IntStream.range(0, 2000).map(i -> 2 * i)))
                .key("id")
                .into(db, "t");
        db.rows("t").delete(100);
        assertFails(
                () -> csv("ID,V\n1,a\n100,b\n3001,c\n3998,d\n").append().into(db, "t"),
                "line 5",
                "already has the key",
                "--last-wins");
        assertEquals(
                3, csv("V,ID\n007,1\nb,100\nc,5000\n").append().into(db, "t").rows());
        csv("id\n2\n").append().lastWins().into(db, "t");
        assertEquals(List.of("0,v0", "1,007", "2,null", "4,v4"), lines(db, "t").subList(0, 4));
    }

    @Test
    void numberedRowsDoNotOverwriteOneWrittenMeanwhile() {
        db.table(
                "t",
                Schema.builder()
                        .required("a", ColumnType.INT)
                        .column("b", ColumnType.TEXT)
                        .column("_rowid", ColumnType.LONG)
                        .key("_rowid")
                        .build());
        csv("a,b\n1,x\n").into(db, "t");
        ReadOptions meddling = ReadOptions.builder()
                .rejects(_ -> db.rows("t").put(db.rows("t").schema().row(9, "mine", 2L)))
                .build();
        assertFails(() -> csv("a,b\n2,y\n,z\n").options(meddling).append().into(db, "t"), "gained rows");
        assertEquals(List.of("1,x,1", "9,mine,2"), lines(db, "t"));
    }

    @Test
    void aTypedFileIsConvertedExactlyOrItsRowIsSetAside() throws IOException {
        csv("n,code\n1,5\n3000000000,6\n2,7\n").into(db, "source");
        Path file = dir.resolve("in.parquet");
        Export.of(db, "source").to(file);
        ReadOptions types = ReadOptions.builder()
                .type("n", ColumnType.INT)
                .type("code", ColumnType.TEXT)
                .build();
        assertFails(() -> Import.from(file).options(types).into(db, "t"), "row 2", "3000000000", "--rejects");
        Path rejects = dir.resolve("bad.jsonl");
        assertFails(() -> Import.from(file).rejects(file).into(db, "t"), "--rejects");
        Import.from(file).options(types).rejects(rejects).into(db, "t");
        assertEquals(db.rows("t").schema().row(2, "7", 2L), db.rows("t").get(2));
        Import.from(rejects).into(db, "bad");
        assertEquals("row 2", db.rows("bad").get(1).get("place"));
        assertEquals(
                "{\"n\":\"3000000000\",\"code\":\"6\"}", db.rows("bad").get(1).get("record"));
    }

    @Test
    void aValueTooLargeForAStripeAndATableOfRowsStayRows() {
        String large = "x".repeat(5 << 20);
        csv("id,v\n" + numbers(IntStream.range(0, 2000)) + "2000," + large + "\n")
                .into(db, "t");
        assertEquals(large, db.rows("t").get(2001).get("v"));
        assertEquals("v0", db.rows("t").get(1).get("v"));
        db.configure("t", new TableOptions(TableOptions.LayoutPolicy.ROWS, false));
        csv("a,b\n1,x\n").replace().into(db, "t");
        assertEquals(List.of("1,x,1"), lines(db, "t"));
        assertEquals(0, db.stats().columnFileBytes());
    }

    @Test
    void cancellingEndsTheInspectionOfALongFile() {
        Import job = csv("id,v\n1,a\n1,too,many\n" + ("2," + "x".repeat(997) + "\n").repeat(40_000) + "3,too,many\n");
        List<String> places = new ArrayList<>();
        job.options(ReadOptions.builder()
                .rejects(rejected -> {
                    places.add(rejected.place());
                    job.cancel();
                })
                .build());
        assertThrows(CancellationException.class, () -> job.into(db, "t"));
        assertEquals(List.of("line 3"), places);
    }

    @Test
    void aCancelledImportChangesNothing() {
        Import job = csv("id,v\n" + numbers(IntStream.range(0, 3000)) + ",x\n").key("id");
        job.options(ReadOptions.builder().rejects(_ -> job.cancel()).build());
        assertThrows(CancellationException.class, () -> job.into(db, "t"));
        assertEquals(List.of(), db.tables());
    }
}
