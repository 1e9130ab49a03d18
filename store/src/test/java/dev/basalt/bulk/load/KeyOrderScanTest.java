package dev.basalt.bulk.load;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.basalt.Basalt;
import dev.basalt.Durability;
import dev.basalt.Options;
import dev.basalt.RecordTable;
import dev.basalt.model.ColumnType;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import dev.basalt.scan.ColumnBatch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyOrderScanTest {
    @Test
    void mergesStripesRowsAndTheMemtable(@TempDir Path dir) {
        Schema schema = Schema.builder()
                .column("text", ColumnType.TEXT)
                .column("id", ColumnType.LONG)
                .key("id")
                .build();
        Random random = new Random(5);
        TreeMap<Long, Row> model = new TreeMap<>();
        try (Basalt db = Basalt.open(dir, Options.defaults().withDurability(Durability.BUFFERED))) {
            RecordTable<Row> table = db.table("t", schema);
            for (int count : new int[] {20_000, 3000, 10, 500, 3}) {
                for (int i = 0; i < count; i++) {
                    long id = random.nextInt(30_000) - 100L;
                    if (i % 9 == 8) {
                        table.delete(id);
                        model.remove(id);
                    } else {
                        model.put(id, schema.row(i % 4 == 0 ? null : "v" + i % 50, id));
                        table.put(model.get(id));
                    }
                }
                List<Row> found = new ArrayList<>();
                try (KeyOrderScan scan = new KeyOrderScan(table, KeyRange.all())) {
                    for (ColumnBatch batch = scan.next(); batch != null; batch = scan.next()) {
                        for (int row = 0; row < batch.size(); row++) {
                            found.add(schema.row(
                                    batch.column(0).get(row), batch.column(1).get(row)));
                        }
                    }
                }
                assertEquals(List.copyOf(model.values()), found);
                if (count == 20_000) {
                    db.cool();
                } else if (count != 500) {
                    db.flush();
                }
            }
        }
    }
}
